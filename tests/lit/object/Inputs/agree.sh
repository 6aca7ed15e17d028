#!/bin/sh
# usage: agree.sh PREFIX llc|llvm-mc|lld INPUT [FLAG]...
# Compiles INPUT for gfx1100, and compares the result with what the other tool makes. Files start with PREFIX.
set -eu
out=$1 tool=$2
shift 2
set -- -mcpu=gfx1100 "$@"
case $tool in
  llc)
    mode=interface
    swell "$@" -filetype=obj -o "$out.ours"
    llc "$@" -filetype=obj -o "$out.theirs"
    ;;
  llvm-mc)
    mode=contents
    swell "$@" -filetype=obj -o "$out.ours"
    swell "$@" -o "$out.s"
    wave=$(grep -q 'wavefront_size32 0' "$out.s" && echo 64 || echo 32)
    llvm-mc -triple=amdgcn-amd-amdhsa -mcpu=gfx1100 -mattr=+wavefrontsize"$wave" -filetype=obj "$out.s" -o "$out.theirs"
    ;;
  lld)
    mode=loaded
    swell "$@" -filetype=hsaco -o "$out.ours"
    swell "$@" -o "$out.o"
    ld.lld -shared --no-undefined "$out.o" -o "$out.theirs"
    ;;
esac
for side in ours theirs; do
  python3 "$(dirname "$0")/summarize.py" $mode "$out.$side" >"$out.$side.txt"
done
diff -u "$out.theirs.txt" "$out.ours.txt"
