#!/bin/bash
# Counts one board on machines that may come and go, with GNU parallel, and merges the shards.
#
#   examples/machines.sh N SHARDS FOLDER MACHINES [COUNT OPTIONS...]
#
# MACHINES is a file with an ssh login on each line, or `:` for this machine. It may be edited during the run. Each
# machine counts one shard at a time, and its checkpoint comes back to FOLDER, which at the end also gets the files
# `total` and `report.json`. Repeating the command goes on where it stopped.
#
# Settings, from the environment:
#   NQUEENS       the program, at a path that every machine has (default: nqueens on the PATH)
#   PARALLEL_SSH  the command to log in with (default: ssh)
set -euo pipefail
shopt -s nullglob

fail() {
    echo "$2" >&2
    exit "$1"
}
[[ $# -ge 4 && $1 =~ ^[0-9]+$ && $2 =~ ^[1-9][0-9]{0,6}$ ]] ||
    fail 2 "usage: $0 N SHARDS FOLDER MACHINES [COUNT OPTIONS...], with SHARDS from 1"
size=$1 shards=$2 folder=$3 machines=$4 program=${NQUEENS:-nqueens}
shift 4
[[ -f $machines ]] || fail 2 "MACHINES must be a file with an ssh login on each line"
[[ $machines == /* ]] || machines=$PWD/$machines
[[ $program == /* || $program != */* ]] || program=$PWD/$program
for needed in "$program" parallel rsync; do
    command -v -- "$needed" >/dev/null || fail 1 "cannot find $needed; install it here and on every machine"
done
for option; do
    case ${option%%=*} in
    --shard | --checkpoint | --skip) fail 2 "this script deals out the shards itself, so leave out ${option%%=*}" ;;
    --unique) fail 2 "a shard has no unique count; run 'nqueens merge --unique' on the finished folder" ;;
    esac
done
# A count that is ended by --help reads the options before it, and refuses a wrong one.
"$program" count "$size" --shard "0/$shards" "$@" --help >/dev/null

mkdir -p -- "$folder"
cd -- "$folder"
run="n=$size in $shards shards${*:+ with $*}"
[[ -s run ]] || echo "$run" >run
[[ $(<run) == "$run" ]] || fail 2 "$folder holds $(<run); repeat that, or name another folder"

# The unfinished shards, one on each line. They are judged by the files, since a job can end well and its machine still
# vanish before the checkpoint is back.
unfinished() {
    local status spans=0-$((shards - 1)) span
    if status=$("$program" status . --format json 2>/dev/null); then
        [[ $status =~ \"array\":\"([0-9,-]+)\" ]] || return 0
        spans=${BASH_REMATCH[1]}
    fi
    for span in ${spans//,/ }; do seq -f %.0f "${span%-*}" "${span#*-}"; done
}

# A machine that falls silent is given up after a minute.
ssh="${PARALLEL_SSH:-ssh} -o BatchMode=yes -o ConnectTimeout=20 -o ServerAliveInterval=20"
checkpoint=nqueens-$size-{}-of-$shards.ckpt before=
while left=$(unfinished) && [[ $left && $left != "$before" ]]; do
    before=$left
    parallel --ssh "$ssh" --sshloginfile "$machines" --jobs 1 --retries 5 --joblog +jobs.log \
        --return "$checkpoint" --cleanup --quote \
        "$program" count "$size" --shard "{}/$shards" --checkpoint "$checkpoint" "$@" <<<"$left" >&2 || true
done
[[ -z $left ]] || fail 1 "no machine finishes another shard; mend the cause above, and repeat the command"

rm -f total report.json
total=$("$program" merge . --report report.json)
echo "$total" | tee total
