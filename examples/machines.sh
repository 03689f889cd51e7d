#!/bin/bash
# Counts one board on machines that may come and go, then counts a sample of the work again, and merges the shards.
#
#   examples/machines.sh N SHARDS FOLDER MACHINES [COUNT OPTIONS...]
#
# MACHINES is a file with an ssh login on each line, or `:` for this machine. It may be edited during the run. Each
# machine counts one shard at a time, and its checkpoint comes back to FOLDER, which at the end also gets the files
# `total` and `report.json`. Repeating the command goes on where it stopped.
#
# GNU parallel logs in, runs a count, brings its checkpoint back, and ends the count if the link is lost. The choice of
# machine is made here, since parallel would give a dead machine, which is always free, one shard after another.
#
# Settings, from the environment:
#   NQUEENS       the program, at a path that every machine has (default: nqueens on the PATH)
#   PARALLEL_SSH  the command to log in with (default: ssh)
#   SAMPLE        the number of saved batches to count again on this machine, or 0 for none (default: 32)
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

# Prints the options in a text such as "n=8 in 2 shards with -t4 --method join", one on each line, as --name=value.
options_in() {
    awk '{ sub(/ with /, " "); gsub(/ -/, "\n-"); print }' <<<"$1" |
        sed -E 's/^-q?t[= ]?/--threads=/; s/^(-[a-z-]+) /\1=/'
}

# Prints the part of such a text that decides what is counted.
definition() {
    options_in "$1" | grep -vE '^(-q|--(threads|memory|kernel|pin|half-turn-check|format|progress|quiet))(=|$)' | sort
}

# Prints the unfinished or damaged shards, one on each line.
unfinished() {
    local status spans span file
    if status=$("$program" status . --format json 2>/dev/null); then
        spans=$(grep -oE '"array":"[^"]*|"file":"[^"]*-of-' <<<"$status" | sed -E 's/.*"//; s/.*-([0-9]+)-of-/\1/')
    else
        # Files that can be read alone but not together clash, and `verify` or `merge` says how.
        for file in *.ckpt; do "$program" status "$file" &>/dev/null && return; done
        spans=0-$((shards - 1))
    fi
    for span in ${spans//,/ }; do seq -f %.0f "${span%-*}" "${span#*-}"; done | sort -nu
}

# A machine is known by its index in these arrays, which it keeps when its line is removed.
logins=()      # its line in MACHINES
job_of=()      # the process of GNU parallel that runs its count, while there is one
shard_of=()    # the shard that it was last given
failures=()    # how often it has failed since it last finished a shard
rests_until=() # the value of SECONDS before which it gets no shard
is_named=()    # whether a warning has named it

# Sets `listed` to the machines that are in MACHINES now. As for GNU parallel, commas may separate plain logins.
read_machines() {
    local login machine
    listed=()
    while read -r login; do
        [[ $login ]] || continue
        machine=0
        while [[ ${logins[machine]} && ${logins[machine]} != "$login" ]]; do machine=$((machine + 1)); done
        logins[machine]=$login
        listed+=("$machine")
    done < <(awk '{ sub(/\r|#.*/, ""); if (!/ -/) gsub(/,/, "\n"); print }' "$machines" 2>/dev/null)
}

# Starts a count of a shard on a machine.
start() {
    local machine=$1 shard=$2
    local login=${logins[machine]} checkpoint=$prefix$shard$suffix here=. remote=()
    if [[ $login != : ]]; then
        [[ $login == *' '* ]] || login="${PARALLEL_SSH:-ssh} $login"
        # With `...`, the count has a new folder on its machine, so the cleanup cannot reach a file of FOLDER.
        remote=(--sshlogin "${login% *} $limits ${login##* }" --workdir ... --return "$checkpoint" --cleanup)
        here=$scratch
    fi
    (cd "$here" && exec parallel "${remote[@]}" --jobs 1 --termseq TERM,10000,KILL,25 --joblog "+$joblog" --quote \
        "$program" count "$size" --shard "{}/$shards" --checkpoint "$checkpoint" "${options[@]}" \
        <<<"$shard") &>"$scratch/$machine.log" &
    job_of[machine]=$!
    shard_of[machine]=$shard
}

# Prints the line of a failed count's output that says most: an error of nqueens, a login that GNU parallel cannot
# read, or else the last line. After any other fault rsync complains too, so its lines are the last choice.
cause_in() {
    grep -m 1 -oE '^error.*|SSHLogin parser.*' "$1" || grep -v '^rsync' "$1" | tail -n 1 || tail -n 1 "$1"
}

# Takes the checkpoint of a count that has ended. If there is none, the shard goes back into the queue, and the machine
# rests for a second longer than it did the last time.
collect() {
    local machine=$1 cause
    local login=${logins[machine]} shard=${shard_of[machine]} log=$scratch/$machine.log
    if wait "${job_of[machine]}" && { [[ $login == : ]] || mv "$scratch/$prefix$shard$suffix" . 2>/dev/null; }; then
        failures[machine]=0
        cat "$log" >&2
    else
        queue+=("$shard")
        failures[machine]=$((failures[machine] + 1))
        rests_until[machine]=$((SECONDS + failures[machine]))
        { echo "$(date): shard $shard failed on $login" && cat "$log"; } >>failures.log
        cause=$(cause_in "$log")
        [[ ${is_named[machine]} ]] || echo "warning: $login failed: ${cause:-no message}" >&2
        is_named[machine]=yes
    fi
    unset "job_of[machine]"
}

# Sets `best` to the free machine that has failed least, and fails if none is free.
choose() {
    local machine
    best=
    for machine in "${listed[@]}"; do
        if [[ ${job_of[machine]} ]] || ((SECONDS < rests_until[machine])); then continue; fi
        if [[ -z $best ]] || ((failures[machine] < failures[best])); then best=$machine; fi
    done
    [[ $best ]]
}

any_machine_may_work() {
    local machine
    for machine in "${listed[@]}"; do ((failures[machine] >= tries)) || return 0; done
    return 1
}

# Hands out the given shards until each is counted.
deal() {
    local queue=("$@") next=0 machine is_waiting=
    while ((next < ${#queue[@]} || ${#job_of[@]})); do
        read_machines
        if any_machine_may_work; then
            is_waiting=
            while ((next < ${#queue[@]})) && choose; do
                start "$best" "${queue[next]}"
                next=$((next + 1))
            done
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

# Bash puts off a trap until a command in the foreground ends, but not while it waits.
interruptibly() {
    "$@" &
    wait $!
}

# Ends whatever the script has started. The signal is repeated, since GNU parallel ignores it while it starts.
stop() {
    trap '' HUP INT TERM
    # shellcheck disable=SC2046 # One word for each process.
    while kill $(jobs -pr) 2>/dev/null; do sleep 0.5; done
    rm -rf "$scratch"
}

# Sets `logs` to the logs of `verify` that fit the files: this script's, and any other that an earlier report names.
find_logs() {
    local name log other
    logs=()
    while read -r name; do
        log=$name
        [[ -f $log ]] || log=$origin/$name
        for other in "${logs[@]}"; do [[ ! $other -ef $log ]] || continue 2; done
        if [[ -f $log ]] && fits "$log"; then
            logs+=("$log")
        else
            echo "note: $name is gone or is of other files, so its recounts are only in $folder/earlier" >&2
        fi
    done < <(
        [[ ! -e recounts.log ]] || echo recounts.log
        sed -n '/"logs": \[/,/^    \]/s/^ *"file": "\(.*\)",$/\1/p' earlier/report-*.json /dev/null | sort -u
    )
}

# A log that differs from the files still fits them, and then stops the merge.
fits() {
    [[ $("$program" merge . --half-turn-check never --report "$scratch/report.json" --verified "$1" 2>&1) != \
        *'the log is of '* ]]
}

# Moves a file into the folder `earlier`, under a name that only the same text would get.
set_aside() {
    mkdir -p earlier
    mv "$1" "earlier/${1%.*}-$(cksum <"$1" | cut -d ' ' -f 1).${1##*.}"
}

[[ $# -ge 4 && $1 =~ ^[0-9]+$ && $2 =~ ^[1-9][0-9]{0,6}$ ]] ||
    fail 2 "usage: $0 N SHARDS FOLDER MACHINES [COUNT OPTIONS...], with SHARDS from 1"
size=$1
shards=$2
folder=$3
machines=$4
shift 4
options=("$@")
program=${NQUEENS:-nqueens}
sample=${SAMPLE:-32}
origin=$PWD
[[ $sample =~ ^(0|[1-9][0-9]{0,6})$ ]] || fail 2 "SAMPLE must be a whole number from 0"
[[ -f $machines && -r $machines ]] || fail 2 "MACHINES must be a file with an ssh login on each line"
[[ $machines == /* ]] || machines=$origin/$machines
[[ $program == /* || $program != */* ]] || program=$origin/$program
for needed in "$program" rsync; do
    command -v -- "$needed" >/dev/null || fail 1 "cannot find $needed; install it here and on every machine"
done
[[ $(parallel --version 2>/dev/null) == 'GNU parallel'* ]] ||
    fail 1 "cannot find GNU parallel; install it here (the parallel of moreutils is another program)"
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
[[ ! -s run || $(definition "$(<run)") == "$(definition "$run")" ]] ||
    fail 2 "$folder holds $(<run); repeat that, or name another folder"
prefix=nqueens-$size- suffix=-of-$shards.ckpt
for file in *.ckpt; do
    [[ $file == "$prefix"*"$suffix" ]] || fail 2 "$folder/$file is no shard of this run; move it away"
done
echo "$run" >run
rm -f total
[[ ! -e report.json ]] || set_aside report.json

joblog=$PWD/jobs.log
scratch=$(mktemp -d .machines.XXXXXX)
trap stop EXIT
trap 'exit 129' HUP
trap 'exit 130' INT
trap 'exit 143' TERM

# The files have the last word, since one may be lost or damaged while the others are counted.
before=
while left=$(unfinished) && [[ $left ]]; do
    [[ $left != "$before" ]] || fail 1 "some shards stay unfinished or damaged; 'nqueens status' on $folder says why"
    before=$left
    # shellcheck disable=SC2086 # One word for each shard.
    deal $left
done

[[ ! -e recounts.log ]] || fits recounts.log || set_aside recounts.log
if ((sample > 0)); then
    resources=()
    while read -r option; do resources+=("$option"); done < <(options_in "$run" | grep -E '^--(threads|memory)=')
    interruptibly "$program" verify . --sample "$sample" --log recounts.log "${resources[@]}" >&2 ||
        fail 1 "there is no total. If a batch differs, take it out with this command, and then repeat the script:
$(printf '%q verify %q --sample %s --log %q --drop' "$program" "$PWD" "$sample" "$PWD/recounts.log")"
fi
find_logs
interruptibly "$program" merge . --report report.json ${logs[0]:+--verified} "${logs[@]}" >"$scratch/total"
mv "$scratch/total" total
cat total
