# Turns a page of the manual into one for man(1).
#
#   cmake -DLOWDOWN=... -DPAGE=docs/X.md -DNAME=... -DSECTION=... -DSUMMARY=... -DVERSION=... -DOUTPUT=... -P ManualPage.cmake
file(READ ${PAGE} text)
string(REGEX MATCH "^[^\n]*\n" title "${text}")
string(REPLACE "${title}" "# NAME\n\n${NAME} - ${SUMMARY}\n\n# DESCRIPTION\n" text "${text}")
string(REPLACE "\n## " "\n# " text "${text}")
string(REPLACE "\n### " "\n## " text "${text}")
# A link keeps only its words.
string(REGEX REPLACE "\\[([^]\n]+)\\]\\(([a-z-]+\\.md|#)[^)]*\\)" "\\1" text "${text}")
# A terminal is too narrow for tables, so one of two columns becomes a list of terms. One pass finds every second row.
string(REPLACE "\\|" "&#124;" text "${text}")
set(row "\\| ([^|\n]+) \\| ([^|\n]+) \\|\n")
string(REGEX REPLACE "\n${row}\\| --- \\| --- \\|\n" "\n" text "${text}")
foreach(pass 1 2)
  string(REGEX REPLACE "\n${row}" "\n\\1\n: \\2\n\n" text "${text}")
endforeach()
file(WRITE ${OUTPUT}.md "${text}")
execute_process(
  COMMAND ${LOWDOWN} -s -Tman --out-no-smarty --parse-no-super -m title=${NAME} -m section=${SECTION}
          -m "source=Swell ${VERSION}" -o ${OUTPUT}.roff ${OUTPUT}.md
  COMMAND_ERROR_IS_FATAL ANY)
file(READ ${OUTPUT}.roff text)
string(REPLACE "&#124;" "|" text "${text}")
# Justifying the narrow columns of a table would make troff warn.
string(REPLACE "T{\n" "T{\n.na\n" text "${text}")
file(WRITE ${OUTPUT}.roff "${text}")
file(ARCHIVE_CREATE OUTPUT ${OUTPUT} PATHS ${OUTPUT}.roff FORMAT raw COMPRESSION GZip)
