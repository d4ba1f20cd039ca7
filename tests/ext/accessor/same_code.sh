#!/usr/bin/env bash
# same_code.sh SOURCE FALX++ [FLAG...]: with and without -DTAGGED, the PTX and the CPU loop have the same instructions.
set -euo pipefail
source=$1
shift
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

printf '#include <falx/core/config.hpp>\nhas_gpu_code FALX_DETAIL_HAS_GPU_CODE\n// <sycl/sycl.hpp>\n' >"$work/ask.cpp"
answer=$("$@" -E -P "$work/ask.cpp" | grep '^has_gpu_code')

for form in RAW TAGGED; do
  [[ $answer == *' 1' ]] || touch "$work/$form.ptx"
  "$@" -O3 -D$form -c "$source" -o "$work/$form.o" --falx-ptx="$work/$form.ptx"
  # Parameters lie at other offsets, so how they are loaded may differ.
  awk '/^\t[@a-z]/ && $1 !~ /^ld\.param/ { print $1 }' "$work/$form.ptx" | sort >"$work/$form.txt"
  objdump --disassemble=triad_loop --no-show-raw-insn "$work/$form.o" |
    awk -F'\t' 'NF > 1 && $2 !~ /nop|xchg/ { split($2, words, " "); print words[1] }' | sort >>"$work/$form.txt"
done
grep -qE 'ps$' "$work/TAGGED.txt" # the loop is there, and vectorised
[[ $answer != *' 1' ]] || grep -q '^st\.global' "$work/TAGGED.txt"
diff "$work/RAW.txt" "$work/TAGGED.txt"
