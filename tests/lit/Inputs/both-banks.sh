#!/bin/sh
# Prints a test with its @body inlined into the kernels of both-banks.ll, and then the directives of both.
set -e
kernels=$(dirname "$0")/both-banks.ll
cat "$1" "$kernels" | opt -mtriple=amdgcn-amd-amdhsa -passes=always-inline -S
grep -h '^;' "$1" "$kernels"
