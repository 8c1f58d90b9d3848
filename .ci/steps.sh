# Named and timed steps for .ci/run, with one job beside them so that waiting leaves no core idle.

background_output=$(mktemp)
background=

# step NAME COMMAND...
step() {
  local started=$SECONDS
  printf '\n== %s\n' "$1"
  "${@:2}"
  printf -- '-- %s took %s s\n' "$1" $((SECONDS - started))
}

# The job's output is held back until it ends. It gets a process group of its own, so that all of it can be stopped.
in_background() {
  set -m
  (set +m; "$@") </dev/null >"$background_output" 2>&1 &
  background=$!
  set +m
}

finish_background() {
  local status=0
  wait "$background" || status=$?
  background=
  cat "$background_output"
  return "$status"
}

clean_up() {
  if [ -n "$background" ]; then
    kill -- "-$background" 2>/dev/null || true
    wait "$background" || true
    printf '\n== Stopped the steps in the background, which had printed this\n'
    cat "$background_output"
    printf '\n== The failure that ended the run is above those steps\n'
  fi
  rm -f "$background_output"
}
trap clean_up EXIT
