#!/usr/bin/env bash
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
# Each relative link of the manual leads to a file and a heading, and each page that the code names exists.
# shellcheck source=unit_test/self/script_test.sh
. "$(dirname "$0")/script_test.sh"

# shellcheck disable=SC2016  # the backticks are Markdown's
prose() { sed '/^```/,/^```/d' "$1"; }

# As GitHub makes them.
anchors() {
  prose "$1" | sed -nE 's/\]\([^)]*\)//; s/^#+ //p' | tr 'A-Z ' 'a-z-' | tr -cd 'a-z0-9_\n-'
}

# dead_links PAGES...
dead_links() {
  local page link file
  for page; do
    while read -r link; do
      file=${page%/*}/${link%%#*}
      [[ $link != \#* ]] || file=$page
      if [ ! -e "$file" ] || { [[ $link == *\#* ]] && ! grep -qxF -- "${link#*#}" <(anchors "$file"); }; then
        echo "$page: $link"
      fi
    done < <(prose "$page" | grep -oP '\]\(\K(?!https?:)[^) ]+(?=\))')
  done
}

printf '%s\n' '## A heading' '[a](#a-heading) [b](sample.md#another) [c](absent.md)' >sample.md
[ "$(dead_links ./sample.md | wc -l)" = 2 ] || fail "dead links are not seen"

dead_links "$source"/*.md "$source"/docs/*.md >log
while read -r page; do
  [ -e "$source/$page" ] || echo "the code names $page" >>log
done < <(cd "$source" && grep -rhoE 'docs/[a-z-]+\.md' run .ci cmake core example gate integration mpi perf_test race scan scripts unit_test | sort -u)
[ ! -s log ] || fail "these lead nowhere"
