#!/bin/bash
# Counts one board as a Slurm job array, and merges the shards when they are done.
#
#   examples/slurm.sh N SHARDS FOLDER [COUNT OPTIONS...]
#
# FOLDER must be on a file system that all nodes share. It gets a checkpoint and a log for each shard, and at the end
# the file `total`. Repeating the command resumes the run: finished shards exit at once.
#
# Settings, from the environment:
#   NQUEENS  the program, at a path that every node has (default: nqueens on the PATH)
#   CPUS     CPUs for each shard (default: 1)
#   MEMORY   MiB for each shard (default: what the cluster gives)
#   ARRAY    the shards to submit, as `nqueens merge` names them (default: all)
# sbatch reads more, such as SBATCH_PARTITION, SBATCH_ACCOUNT and SBATCH_TIMELIMIT.
set -euo pipefail

# Slurm runs a copy of this file for each job, with the job's role as the first argument.
case "${1:-}" in
shard)
    size=$2 shards=$3
    shift 3
    # The number of shards is an argument, since SLURM_ARRAY_TASK_COUNT shrinks when only some are resubmitted.
    # With exec, Slurm's SIGTERM reaches the program, which saves before it exits.
    exec "$NQUEENS" count "$size" --shard "$SLURM_ARRAY_TASK_ID/$shards" \
        --checkpoint "shard-$SLURM_ARRAY_TASK_ID.ckpt" --threads "$SLURM_CPUS_PER_TASK" --progress always "$@"
    ;;
merge)
    rm -f total
    total=$("$NQUEENS" merge shard-*.ckpt)
    echo "$total" | tee total
    exit
    ;;
esac

if [[ $# -lt 3 || ! $2 =~ ^[1-9][0-9]*$ ]]; then
    echo "usage: $0 N SHARDS FOLDER [COUNT OPTIONS...], with SHARDS from 1" >&2
    exit 2
fi
size=$1 shards=$2 folder=$3
shift 3
# The jobs run in FOLDER, so they need the program's full path.
NQUEENS=$(command -v -- "${NQUEENS:-nqueens}") || { echo "cannot find nqueens; set NQUEENS to its path" >&2; exit 1; }
NQUEENS=$(realpath -- "$NQUEENS")
export NQUEENS
mkdir -p -- "$folder"
folder=$(realpath -- "$folder")

# A requeued job resumes from its checkpoint.
array=$(sbatch --parsable --job-name="nqueens-$size" --chdir="$folder" --output=shard-%a.log --open-mode=append \
    --array="${ARRAY:-0-$((shards - 1))}" --requeue --cpus-per-task="${CPUS:-1}" ${MEMORY:+--mem="$MEMORY"} \
    "$0" shard "$size" "$shards" ${MEMORY:+--memory="$((MEMORY * 9 / 10))MiB"} "$@")
# The merge runs however the shards end. If one is unfinished, its log says which to submit again.
merge=$(sbatch --parsable --job-name="nqueens-$size-merge" --chdir="$folder" --output=merge.log \
    --dependency="afterany:${array%%;*}" "$0" merge)
echo "array job ${array%%;*}, merge job ${merge%%;*}; the result will be in $folder/total"
