# usage: like-llc.sh TEST FOLDER NAME PROCESSOR PREFIXES
# Checks what both compilers make of FOLDER/NAME.ll against the test's expectations, and that Swell can encode its own.
set -e
target="-mtriple=amdgcn-amd-amdpal -mcpu=$4"
for compiler in llc "swell --check"; do
  $compiler $target "$2/$3.ll" -o "$2/$3.s"
  FileCheck "$1" --check-prefixes="$5" < "$2/$3.s"
done
swell $target -filetype=obj "$2/$3.ll" -o "$2/$3.o"
