#!/bin/sh
# usage: exits.sh STATUS COMMAND...
# Succeeds if the command exits with exactly that status.
expected=$1
shift
"$@"
test $? -eq "$expected"
