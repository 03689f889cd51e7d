#!/bin/bash
# Counts one board as a Slurm job array, and merges the shards when they are done.
#
#   examples/slurm.sh N SHARDS FOLDER [COUNT OPTIONS...]
#
# FOLDER must be on a file system that all nodes share. It gets a checkpoint and a log for each shard, and at the end
# the files `total` and `report.json`. Repeating the command resumes the run: finished shards exit at once.
#
# Settings, from the environment:
#   NQUEENS  the program, at a path that every node has (default: nqueens on the PATH)
#   CPUS     CPUs for each shard (default: 1)
#   MEMORY   memory for each shard, as sbatch takes it: 500 (MiB), 8G, or 0 for the node's (default: the cluster's)
#   ARRAY    the shards to submit, as `nqueens merge` names them (default: all)
#   DIVIDE   the number of jobs among which to divide what is left of each of those shards (default: 1)
# sbatch reads more, such as SBATCH_PARTITION, SBATCH_ACCOUNT and SBATCH_TIMELIMIT.
set -euo pipefail
shopt -s nullglob

# Slurm runs a copy of this file for each job, with the job's role as the first argument. All else that a job needs is
# an argument too, since a cluster may pass on no environment.
case "${1:-}" in
shard)
    # SLURM_ARRAY_TASK_COUNT is not the number of shards, since it shrinks when only some are resubmitted.
    program=$2 size=$3 shards=$4 divide=$5 index=$SLURM_ARRAY_TASK_ID
    if ((divide > 1)); then
        # Shard I of M is shards I, I + M, I + 2M... of a multiple of M.
        IFS=, read -r -a wholes <<<"$6"
        index=$((wholes[index / divide] + index % divide * shards)) shards=$((shards * divide))
    fi
    shift 6
    suffix=-of-$shards
    [[ $shards != "$(<shards)" ]] || suffix=
    # Skip what was saved under any other number of shards.
    others=()
    for file in shard-*.ckpt; do
        [[ $file =~ ^shard-[0-9]+$suffix\.ckpt$ ]] || others+=("$file")
    done
    # With exec, Slurm's SIGTERM reaches the program, which saves before it exits.
    exec "$program" count "$size" --shard "$index/$shards" --checkpoint "shard-$index$suffix.ckpt" "$@" \
        ${others[@]+--skip "${others[@]}"}
    ;;
merge)
    rm -f total report.json
    shopt -u nullglob
    total=$("$2" merge shard-*.ckpt --report report.json)
    echo "$total" | tee total
    exit
    ;;
esac

refuse() {
    echo "$1" >&2
    exit 2
}
number='^[1-9][0-9]{0,6}$'
[[ $# -ge 3 && $1 =~ ^[0-9]+$ && $2 =~ $number ]] ||
    refuse "usage: $0 N SHARDS FOLDER [COUNT OPTIONS...], with SHARDS from 1"
size=$1 shards=$2 folder=$3 cpus=${CPUS:-1} divide=${DIVIDE:-1} array=${ARRAY:-0-$(($2 - 1))}
shift 3
[[ $cpus =~ $number && $divide =~ $number ]] || refuse "CPUS and DIVIDE must be whole numbers from 1"
# The jobs run in FOLDER, so they need full paths.
program=$(command -v -- "${NQUEENS:-nqueens}") || { echo "cannot find nqueens; set NQUEENS to its path" >&2; exit 1; }
program=$(realpath -- "$program")

threads=--threads=$cpus progress=--progress=always cap='' memory=''
if [[ ${MEMORY:-} ]]; then
    [[ ${MEMORY^^} =~ ^([0-9]{1,9})\ ?([KMGT]?)(I?B)?$ ]] ||
        refuse "MEMORY is '$MEMORY'; write one such as 500, 500M or 8G"
    declare -A kib=([K]=1 [M]=1024 [G]=$((1 << 20)) [T]=$((1 << 30)))
    amount=$((10#${BASH_REMATCH[1]})) unit=${BASH_REMATCH[2]:-M}
    memory=--mem=$amount$unit
    ((amount == 0)) || cap=--memory=$((amount * ${kib[$unit]} * 9 / 10))KiB
fi

options=()
while (($#)); do
    option=$1
    shift
    case $option in
    -t* | -qt* | --threads | --threads=*) threads= ;;
    --memory | --memory=*) cap= ;;
    --progress | --progress=*) progress= ;;
    --board=*) set -- --board "${option#*=}" "$@" && continue ;;
    --board)
        [[ -f ${1:-} ]] || refuse "--board needs a file that the jobs can read"
        option=--board=$(realpath -- "$1")
        shift
        ;;
    --shard | --shard=* | --checkpoint | --checkpoint=* | --skip | --skip=*)
        refuse "this script sets ${option%%=*} itself"
        ;;
    --unique) refuse "a shard has no unique count; run 'nqueens merge --unique' on the finished files" ;;
    esac
    options+=("$option")
done
options+=(${threads:+"$threads"} ${progress:+"$progress"} ${cap:+"$cap"})
# A count that is ended by --help reads the options before it, and refuses a wrong one.
"$program" count "$size" --shard "0/$((shards * divide))" "${options[@]}" --help >/dev/null

divided=all log=shard-%a.log
if ((divide > 1)); then
    indices=()
    IFS=, read -r -a spans <<<"$array"
    for span in "${spans[@]}"; do
        [[ $span =~ ^([0-9]{1,7})(-([0-9]{1,7}))?$ ]] ||
            refuse "ARRAY is '$array'; with DIVIDE, write one such as 1,4-6"
        first=$((10#${BASH_REMATCH[1]})) last=$((10#${BASH_REMATCH[3]:-${BASH_REMATCH[1]}}))
        ((first <= last && last < shards)) || refuse "ARRAY has $span, but the shards are 0-$((shards - 1))"
        for ((index = first; index <= last; index++)); do indices+=("$index"); done
    done
    divided=$(IFS=, && echo "${indices[*]}") array=0-$((${#indices[@]} * divide - 1)) log=part-%A-%a.log
fi

mkdir -p -- "$folder"
folder=$(realpath -- "$folder")
# The files of the folder's first number of shards have plain names, and the others end in their number.
[[ -s $folder/shards ]] || echo "$shards" >"$folder/shards"

# A requeued job resumes from its checkpoint.
jobs=$(sbatch --parsable --job-name="nqueens-$size" --chdir="$folder" --output="$log" --open-mode=append \
    --array="$array" --requeue --cpus-per-task="$cpus" ${memory:+"$memory"} \
    "$0" shard "$program" "$size" "$shards" "$divide" "$divided" "${options[@]}")
# The merge runs however the shards end. If one is unfinished, its log says which to submit again.
merge=$(sbatch --parsable --job-name="nqueens-$size-merge" --chdir="$folder" --output=merge.log \
    --dependency="afterany:${jobs%%;*}" "$0" merge "$program")
echo "array job ${jobs%%;*}, merge job ${merge%%;*}; the result will be in $folder/total"
