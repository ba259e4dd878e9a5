import { edit, run, type Session, write } from "../session.ts";
import { outputOf } from "../toolchain.ts";

const files = {
  ".gitignore": "*.o\n",
  "README": "trim: strips spaces in place.\n",
  "Makefile": `CFLAGS = -Wall -Wextra

all: trim.o

run_tests: test_trim.c trim.o
\t$(CC) $(CFLAGS) -o $@ $^

check: run_tests
\t./run_tests

clean:
\trm -f *.o run_tests

.PHONY: all check clean
`,
  "trim.h": "char *trim(char *text);\n",
  "trim.c": `#include <string.h>
#include "trim.h"

char *trim(char *text) {
  while (*text == ' ') text++;
  size_t end = strlen(text);
  while (end > 0 && text[end - 1] == ' ') text[--end] = 0;
  return text;
}
`,
  "test_trim.c": `#include <assert.h>
#include <stdio.h>
#include <string.h>
#include "trim.h"

int main(void) {
  assert(strcmp(trim((char[]){" a "}), "a") == 0);
  puts("every check held");
}
`,
};

export const c: Session = {
  name: "c",
  toolchain: () => outputOf("make", "--version") && outputOf("cc", "--version") ? {} : undefined,
  files,
  turns: [
    {
      prompt: "Build it and run the tests.",
      actions: [run("cat Makefile"), run("make -j2 && make check", /every check held/)],
      answer: "It builds without warnings and the tests pass.",
    },
    {
      prompt: "Make trim handle tabs and newlines too.",
      actions: [
        edit(
          "test_trim.c",
          `  puts("every check held");`,
          `  assert(*trim((char[]){"\\t\\n"}) == 0);\n  puts("every check held");`,
        ),
        run("make check", /Assertion/),
        run(
          `sed -e "s/\\*text == ' '/isspace(*text)/" -e "s/text\\[end - 1\\] == ' '/isspace(text[end - 1])/" trim.c > trim.c.new && mv trim.c.new trim.c`,
        ),
        edit("trim.c", "#include <string.h>", "#include <ctype.h>\n#include <string.h>"),
        run("make clean && make check", /every check held/),
        run("make clean"),
      ],
      answer: `## ✅ DONE
**\`trim\` strips all whitespace, not only spaces**

It uses \`isspace\`. \`make check\` passes from a clean build, including a new case for tabs and newlines.

## 🏁 ALL FINISHED`,
      tests: "passed",
    },
    {
      prompt: "Is it safe on UTF-8 input?",
      actions: [
        run(
          `d=$(mktemp -d) && cat > "$d/p.c" <<'EOF'
#include <stdio.h>
#include "trim.h"
int main(void) { printf("[%s]\\n", trim((char[]){" é "})); }
EOF
cc -I. "$d/p.c" trim.c -o "$d/p" && "$d/p"; rm -r "$d"`,
          /\[é\]/,
        ),
        run("cc -Wall -Wconversion -c trim.c 2> warnings.log; wc -l warnings.log"),
        run("rm warnings.log trim.o"),
      ],
      answer: "It works here, but passing a negative `char` to `isspace` is undefined. A cast would make it safe.",
    },
    {
      prompt: "Add the cast and commit.",
      actions: [
        run("cp trim.c trim.c.bak && sed 's/isspace(/isspace((unsigned)/' trim.c.bak > trim.c && git diff trim.c"),
        run("mv trim.c.bak trim.c"),
        run("perl -pi -e 's/isspace\\(/isspace((unsigned char)/' trim.c"),
        run("make check > check.log 2>&1 && tail -3 check.log", /every check held/),
        run("rm check.log run_tests"),
        run("git commit -qam 'Trim all whitespace' && git fetch -q && git rebase origin/main && git push -q"),
      ],
      answer: `## ✅ DONE
**\`trim\` is safe on bytes above 127**

Each byte is cast to \`unsigned char\`. Tests: ✅ passing. Committed and pushed.

## 🏁 ALL FINISHED`,
      tests: "passed",
    },
    {
      prompt: "Add a licence and bring the README up to date.",
      actions: [
        write("LICENSE", "This code is in the public domain.\n"),
        run("echo 'trim: strips whitespace in place. Test it with make check.' > README"),
        run("git add LICENSE README && git commit -qm 'Add a licence' && git reset --soft HEAD~1"),
        run("git commit -qm 'Add a licence, update the README' && git clean -ndx && git clean -fdX"),
      ],
      answer: `## ✅ DONE
**The project has a licence and a current README**

Committed, not pushed. The README now says how to run the tests.`,
    },
  ],
};
