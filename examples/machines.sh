#!/bin/bash
# Counts one board on machines that may come and go, then counts a sample of the work again, and merges the shards.
#
#   examples/machines.sh N SHARDS FOLDER MACHINES [COUNT OPTIONS...]
#
# MACHINES is a file with an ssh login on each line, or `:` for this machine. The checkpoints come back to FOLDER, which
# at the end also gets the files `total` and `report.json`. docs/machines.md has the rest, and the settings NQUEENS,
# PARALLEL_SSH and SAMPLE.
#
# The script keeps to bash 3.2, which macOS has. It does without `set -u`, which there refuses an empty array.
set -eo pipefail
shopt -s nullglob

# The script gives up when every machine has failed this many times in a row.
tries=5
# A machine that falls silent is given up after a minute. A connection that is shared with other logins would have no
# such limits, and would keep a count alive after its own login has ended.
limits='-o BatchMode=yes -o ConnectTimeout=20 -o ServerAliveInterval=20 -o ControlPath=none'

fail() {
    echo "$2" >&2
    exit "$1"
}

# Moves a file, if it is there, into the folder `earlier`, under a name that only the same text would get.
set_aside() {
    [[ -e $1 ]] || return 0
    mkdir -p earlier
    mv "$1" "earlier/${1%.*}-$(cksum <"$1" | cut -d ' ' -f 1).${1##*.}"
}

# Runs on another machine: counts in a new folder, and prints the checkpoint. Its input ends when the link does.
count_and_send() {
    scratch=$(mktemp -d) && cd "$scratch" || exit
    trap 'rm -r "$scratch"; kill $(jobs -pr) 2>/dev/null' EXIT
    echo "$1" >definition
    "${@:2}" --checkpoint shard.ckpt >&2 &
    count=$!
    { while read -r; do :; done && kill $count; } <&0 &>/dev/null &
    wait $count && cat shard.ckpt
}

# Turns into the process that counts a shard. The definition holds it to the run's board and method.
count_on() {
    local login=$1 shard=$2 ssh=$1 job
    local count=("$program" count "$size" --shard "$shard/$shards" "${options[@]}" --skip definition)
    [[ $login != : ]] || exec "${count[@]}" --checkpoint "$prefix$shard$suffix" >&2
    [[ $login == *' '* ]] || ssh="${PARALLEL_SSH:-ssh} $(printf %q "$login")"
    job="$(declare -f count_and_send); count_and_send $(printf '%q ' "$(<definition)" "${count[@]}"); exit"
    eval "exec $ssh $limits bash" < <(echo "$job" && while sleep 1 && echo; do :; done)
}

# A machine is known by its index in these arrays, which it keeps when its line is removed.
logins=()   # its line in MACHINES
job_of=()   # the process of its count, while there is one
shard_of=() # the shard that it was last given
since=()    # the value of SECONDS when its last count began or ended
failures=() # how often it has failed since it last finished a shard, and so the seconds that it rests
is_named=() # whether a warning has named it

# Prints the logins in MACHINES. A list for GNU parallel will do: commas separate plain logins, a group or a number of
# cores before a login is ignored, and a port after it is put as ssh takes it.
logins_listed() {
    awk '{ sub(/\r|#.*/, ""); if (!/ -/) gsub(/,/, "\n"); print }' "$machines" 2>/dev/null |
        sed -E -e 's|^[[:blank:]]*(@[^/]*/?)?([0-9]+/)?||' -e 's#(^| )([^ :=]+:[0-9]+)[[:blank:]]*$#\1ssh://\2#'
}

# Sets `listed` to the machines that are in MACHINES now, and `any_may_work` unless all have used up their tries.
read_machines() {
    local login machine
    listed=()
    any_may_work=
    while read -r login; do
        [[ $login ]] || continue
        machine=0
        while [[ ${logins[machine]} && ${logins[machine]} != "$login" ]]; do machine=$((machine + 1)); done
        logins[machine]=$login
        listed+=("$machine")
        ((failures[machine] >= tries)) || any_may_work=yes
    done < <(logins_listed)
}

# Gives a shard to the free machine that has failed least, and fails if none is free.
start() {
    local shard=$1 machine best=
    for machine in "${listed[@]}"; do
        if [[ ${job_of[machine]} ]] || ((SECONDS < since[machine] + failures[machine])); then continue; fi
        if [[ -z $best ]] || ((failures[machine] < failures[best])); then best=$machine; fi
    done
    [[ $best ]] || return 1
    count_on "${logins[best]}" "$shard" >"$scratch/$best.out" 2>"$scratch/$best.log" &
    job_of[best]=$!
    shard_of[best]=$shard
    since[best]=$SECONDS
}

# Puts a checkpoint that another machine has sent in its place, and fails if it is none.
receive() {
    "$program" status "$1" >/dev/null && set_aside "$2" && mv "$1" "$2"
}

# Takes the checkpoint of a count that has ended. If there is none, the shard goes back into the queue.
collect() {
    local machine=$1 status=0 cause
    local login=${logins[machine]} shard=${shard_of[machine]} sent=$scratch/$machine.out log=$scratch/$machine.log
    wait "${job_of[machine]}" || status=$?
    unset "job_of[machine]"
    echo "$(date): shard $shard on $login, $((SECONDS - since[machine])) s, exit status $status" >>jobs.log
    since[machine]=$SECONDS
    if ((status == 0)) && { [[ $login == : ]] || receive "$sent" "$prefix$shard$suffix" 2>>"$log"; }; then
        failures[machine]=0
        cat "$log" >&2
    else
        queue+=("$shard")
        failures[machine]=$((failures[machine] + 1))
        { echo "$(date): shard $shard failed on $login" && cat "$log"; } >>failures.log
        cause=$(grep -m 1 '^error' "$log" || tail -n 1 "$log")
        [[ ${is_named[machine]} ]] || echo "warning: $login failed: ${cause:-no message}" >&2
        is_named[machine]=yes
    fi
}

# Hands out the given shards until each is counted.
deal() {
    local queue=("$@") machine is_waiting=
    while ((${#queue[@]} || ${#job_of[@]})); do
        read_machines
        if [[ $any_may_work ]]; then
            is_waiting=
            while ((${#queue[@]})) && start "${queue[0]}"; do queue=("${queue[@]:1}"); done
        elif ((${#job_of[@]} == 0)); then
            ((${#listed[@]} == 0)) ||
                fail 1 "every machine fails; mend the cause above or in $folder/failures.log, and repeat the command"
            [[ $is_waiting ]] || echo "note: waiting for a machine to be listed in $machines" >&2
            is_waiting=yes
        fi
        sleep 0.2
        for machine in "${!job_of[@]}"; do
            kill -0 "${job_of[machine]}" 2>/dev/null || collect "$machine"
        done
    done
}

# Prints the unfinished or damaged shards, one on each line. While no file can be read, that is all of them.
unfinished() {
    local status mentions='[0-9]+(/[0-9]+","state":"(absent|partial)|-of-[0-9]+\.ckpt","cause")'
    if status=$("$program" status . --format json 2>/dev/null); then
        grep -oE "$mentions" <<<"$status" | grep -oE '^[0-9]+' | sort -nu
    else
        seq -f %.0f 0 $((shards - 1))
    fi
}

# Bash puts off a trap until a command in the foreground ends, but not while it waits.
interruptibly() {
    "$@" &
    wait $!
}

# Whether a log of `verify` is of this run. One that differs from the files is, and then stops the merge.
fits() {
    [[ -f $1 && $("$program" merge . --half-turn-check never --report /dev/null --verified "$1" 2>&1) != \
        *'the log is of '* ]]
}

# Sets `logs` to the logs that fit the files: this script's, and any other that an earlier report names.
find_logs() {
    local log other
    logs=()
    while read -r log; do
        [[ -f $log || ! -f $origin/$log ]] || log=$origin/$log
        for other in "${logs[@]}"; do [[ ! $other -ef $log ]] || continue 2; done
        if fits "$log"; then
            logs+=("$log")
        else
            echo "note: $log is gone or is of another run, so its recounts are only in $folder/earlier" >&2
        fi
    done < <(
        [[ ! -e recounts.log ]] || echo recounts.log
        sed -n '/"logs": \[/,/^    \]/s/^ *"file": "\(.*\)",$/\1/p' earlier/report-*.json /dev/null | sort -u
    )
}

[[ $# -ge 4 && $1 =~ ^[0-9]+$ && $2 =~ ^[1-9][0-9]{0,6}$ ]] ||
    fail 2 "usage: $0 N SHARDS FOLDER MACHINES [COUNT OPTIONS...], with SHARDS from 1"
size=$1
shards=$2
folder=$3
machines=$4
options=("${@:5}")
program=${NQUEENS:-nqueens}
sample=${SAMPLE:-32}
origin=$PWD
prefix=nqueens-$size-
suffix=-of-$shards.ckpt
[[ $sample =~ ^(0|[1-9][0-9]{0,6})$ ]] || fail 2 "SAMPLE must be a whole number from 0"
[[ -f $machines && -r $machines ]] || fail 2 "MACHINES must be a file with an ssh login on each line"
[[ $machines == /* ]] || machines=$origin/$machines
[[ $program == /* || $program != */* ]] || program=$origin/$program
command -v -- "$program" >/dev/null || fail 1 "cannot find $program; install it here and on every machine"

mkdir -p -- "$folder"
cd -- "$folder"
[[ -z $(ls) ]] || grep -qsE '^n=[0-9]+ in [0-9]+ shards' run ||
    fail 2 "$folder has files, and is not of this script; name a new or empty folder"
for file in *.ckpt; do
    [[ $file == "$prefix"*"$suffix" ]] || fail 2 "$folder/$file is no shard of this run; move it away"
done
"$program" count "$size" --shard "0/$shards" "${options[@]}" --prepare . || exit 2
echo "n=$size in $shards shards${options[0]:+ with ${options[*]}}" >run
rm -f total
set_aside report.json

scratch=$(mktemp -d .machines.XXXXXX)
trap 'kill $(jobs -pr) 2>/dev/null && wait; rm -rf "$scratch"' EXIT
trap 'exit 129' HUP
trap 'exit 130' INT
trap 'exit 143' TERM

# shellcheck disable=SC2046 # One word for each shard.
deal $(unfinished)

fits recounts.log || set_aside recounts.log
if ((sample > 0)); then
    resource='^(-q?t|--threads|--memory)'
    resources=()
    previous=
    for option in "${options[@]}"; do
        if [[ $option =~ $resource || $previous =~ $resource$ ]]; then resources+=("$option"); fi
        previous=$option
    done
    interruptibly "$program" verify . --sample "$sample" --log recounts.log "${resources[@]}" >&2 ||
        fail 1 "there is no total. If a batch differs, take it out with this command, and then repeat the script:
$(printf '%q verify %q --sample %s --log %q --drop' "$program" "$PWD" "$sample" "$PWD/recounts.log")"
fi
find_logs
interruptibly "$program" merge . --report report.json ${logs[0]:+--verified} "${logs[@]}" >"$scratch/total"
mv "$scratch/total" total
cat total
