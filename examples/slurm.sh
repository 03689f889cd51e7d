#!/bin/bash
# Counts one board as a Slurm job array, then counts a sample of the work again, and merges the shards.
#
#   examples/slurm.sh N SHARDS FOLDER [COUNT OPTIONS...]
#
# FOLDER must be new or empty, and on a file system that all nodes share. It gets a checkpoint and a log for each shard,
# and at the end the files `total` and `report.json`. Repeating the command resumes the run.
#
# Settings, from the environment:
#   NQUEENS  the program, at a path that every node has (default: nqueens on the PATH)
#   CPUS     CPUs for each job (default: 1)
#   MEMORY   memory for each job, as sbatch takes it: 500 (MiB), 8G, or 0 for the node's (default: the cluster's)
#   ARRAY    the shards to submit, as `nqueens merge` names them (default: all)
#   DIVIDE   the number of jobs among which to divide what is left of each of those shards (default: 1)
#   SAMPLE   the number of saved batches to count again, or 0 for none (default: 32)
#   VERIFY   the number of jobs that share those (default: 2)
# sbatch reads more, such as SBATCH_PARTITION, SBATCH_ACCOUNT and SBATCH_TIMELIMIT.
#
# The script keeps to bash 3.2, since the nodes of a cluster may have an old one.
set -euo pipefail
shopt -s nullglob

# The jobs of one round agree on this seed without talking to each other, and files that have changed get a new sample.
seed_of_files() { cat shard-*.ckpt </dev/null | cksum | cut -d ' ' -f 1; }

is_complete() { [[ $("$program" status . --format json) == *'"complete":true'* ]]; }

# Prints each shard of a list such as 1,4-6 or 0-8:2 once, on a line of its own.
shards_in() {
    local span first last step
    for span in ${1//,/ }; do
        IFS=-: read -r first last step <<<"$span"
        seq -f %.0f "$first" "${step:-1}" "${last:-$first}"
    done | sort -nu
}

# Sets `recount` to the command that counts one part of the sample again, and `log` to the file where it keeps that.
plan_recount() {
    log=recounts-$seed-$sample-$1-of-$parts.log
    recount=("$program" verify . --sample "$sample" --seed "$seed" --shard "$1/$parts" --log "$log")
}

# Slurm runs a copy of this file for each job, with the job's role as the first argument. All else that a job needs is
# an argument too, since a cluster may pass on no environment.
case "${1:-}" in
shard)
    program=$2 size=$3 shards=$4 divide=$5 spans=$6 job=$SLURM_ARRAY_TASK_ID
    shift 6
    # Slurm limits the index of a job, so the jobs are numbered from 0, whichever shards they count.
    whole=$(shards_in "$spans" | sed -n "$((job / divide + 1))p")
    # Shard I of M is shards I, I + M, I + 2M... of a multiple of M.
    index=$((whole + job % divide * shards))
    shards=$((shards * divide))
    suffix=-of-$shards
    [[ $shards != "$(<shards)" ]] || suffix=
    exec >>"shard-$index$suffix.log" 2>&1
    # The definition holds the shard to the run's board and method. Work under any other number of shards is skipped.
    skipped=(definition)
    for file in shard-*.ckpt; do
        [[ $file =~ ^shard-[0-9]+$suffix\.ckpt$ ]] || skipped+=("$file")
    done
    # With exec, Slurm's SIGTERM reaches the program, which saves before it exits.
    exec "$program" count "$size" --shard "$index/$shards" --checkpoint "shard-$index$suffix.ckpt" "$@" \
        --skip "${skipped[@]}"
    ;;
verify)
    program=$2 sample=$3 parts=$4 index=$SLURM_ARRAY_TASK_ID
    shift 4
    is_complete || exit 0
    seed=$(seed_of_files)
    printf 'to take out any batch that differs: nqueens verify %q --sample %s --seed %s --log %q --drop\n' \
        "$PWD" "$sample" "$seed" "$PWD/dropped.log"
    plan_recount "$index"
    exec "${recount[@]}" "$@"
    ;;
merge)
    program=$2 sample=$3 parts=$4
    shift 4
    rm -f total report.json
    logs=()
    [[ ! -e dropped.log ]] || logs+=(dropped.log)
    if ((sample > 0)); then
        # Of an unfinished run, a merge says what it lacks.
        is_complete || { "$program" merge . >/dev/null; exit 1; }
        seed=$(seed_of_files)
        for ((index = 0; index < parts; index++)); do
            # A recount that contradicts itself leaves no difference in its log.
            ! grep --no-messages 'WRONG COUNT' "verify-$index.log" >&2 || exit 1
            # This answers at once if the verify job finished, and otherwise does what that left undone.
            plan_recount "$index"
            "${recount[@]}" "$@"
            logs+=("$log")
        done
    fi
    total=$("$program" merge . --report report.json ${logs[@]+--verified "${logs[@]}"})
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
sample=${SAMPLE:-32} parts=${VERIFY:-2}
[[ $cpus =~ $number && $divide =~ $number && $parts =~ $number ]] ||
    refuse "CPUS, DIVIDE and VERIFY must be whole numbers from 1"
[[ $sample == 0 || $sample =~ $number ]] || refuse "SAMPLE must be a whole number from 0"
# The jobs run in FOLDER, so they need full paths.
program=$(command -v -- "${NQUEENS:-nqueens}") || { echo "cannot find nqueens; set NQUEENS to its path" >&2; exit 1; }
program=$(realpath -- "$program")

threads=--threads=$cpus progress=--progress=always cap='' memory=''
if [[ ${MEMORY:-} ]]; then
    [[ $(tr '[:lower:]' '[:upper:]' <<<"$MEMORY") =~ ^([0-9]{1,9})\ ?([KMGT]?)(I?B)?$ ]] ||
        refuse "MEMORY is '$MEMORY'; write one such as 500, 500M or 8G"
    amount=$((10#${BASH_REMATCH[1]})) unit=${BASH_REMATCH[2]:-M}
    memory=--mem=$amount$unit
    case $unit in
    K) all=$amount ;;
    M) all=$((amount << 10)) ;;
    G) all=$((amount << 20)) ;;
    T) all=$((amount << 30)) ;;
    esac
    # A tenth is left to the system, and 200 MiB to slurmstepd, which counts against the job. A small job keeps a quarter.
    left=$((all * 9 / 10 - 200 * 1024))
    ((amount == 0)) || cap=--memory=$((left > all / 4 ? left : all / 4))KiB
fi
verify_options=("$threads" "$progress" ${cap:+"$cap"})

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
    esac
    options+=("$option")
done
options+=(${threads:+"$threads"} ${progress:+"$progress"} ${cap:+"$cap"})
# A count that is ended by --help reads the options before it, and refuses a wrong one.
"$program" count "$size" --shard "0/$((shards * divide))" "${options[@]}" --help >/dev/null

# As for sbatch, a %4 at the end lets at most four jobs run at once.
span='[0-9]{1,7}(-[0-9]{1,7}(:[1-9][0-9]*)?)?'
[[ $array =~ ^$span(,$span)*(%[0-9]+)?$ ]] || refuse "ARRAY is '$array'; write one such as 1,4-6"
spans=${array%\%*}
throttle=${array#"$spans"}
for span in ${spans//,/ }; do
    IFS=-: read -r first last _ <<<"$span"
    ((10#$first <= 10#${last:=$first} && 10#$last < shards)) ||
        refuse "ARRAY has $span, but the shards are 0-$((shards - 1))"
done
indices=0-$(($(shards_in "$spans" | wc -l) * divide - 1))$throttle

[[ ! -e $folder || -z $(ls -- "$folder") ]] || grep -qsxE -- "$number" "$folder/shards" ||
    refuse "$folder has files, and is not of this script; name a new or empty folder"
"$program" count "$size" "${options[@]}" --prepare="$folder" || exit 2
folder=$(realpath -- "$folder")
# The files of the folder's first number of shards have plain names, and the others end in their number.
[[ -s $folder/shards ]] || echo "$shards" >"$folder/shards"

# Prints the number of a new job. All get the same resources, since the checks of a merge may search too. A requeued job
# resumes from its checkpoint or its log.
submit() {
    sbatch --parsable --chdir="$folder" --requeue --cpus-per-task="$cpus" ${memory:+"$memory"} "$@" | cut -d ';' -f 1
}
jobs=$(submit --job-name="nqueens-$size" --output=slurm.log --open-mode=append --array="$indices" \
    "$0" shard "$program" "$size" "$shards" "$divide" "$spans" "${options[@]}")
# The later jobs run however the shards end. If one is unfinished, the merge's log says which to submit again.
last=$jobs
if ((sample > 0)); then
    last=$(submit --job-name="nqueens-$size-verify" --output=verify-%a.log --open-mode=truncate \
        --array="0-$((parts - 1))" --dependency="afterany:$jobs" \
        "$0" verify "$program" "$sample" "$parts" "${verify_options[@]}")
fi
merge=$(submit --job-name="nqueens-$size-merge" --output=merge.log --dependency="afterany:$jobs,afterany:$last" \
    "$0" merge "$program" "$sample" "$parts" "${verify_options[@]}")
echo "array job $jobs, merge job $merge; the result will be in $folder/total"
