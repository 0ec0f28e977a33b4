#!/bin/sh
# Runs a Windows program under Wine. Its output goes by way of files, because Node cannot write to a
# pipe there.
folder=$(mktemp -d)
wine "$@" </dev/null >"$folder/out" 2>"$folder/err"
status=$?
cat "$folder/out"
cat "$folder/err" >&2
rm -r "$folder"
exit $status
