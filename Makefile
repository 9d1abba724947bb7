# The one entry point. `make help` lists the targets, and docs/building.md explains them.
#
#     chapters/NN_name.c -> build/bin/name -> figures/data/ID.tsv -> figures/ID.svg -> book.md
#
# The rules for the first arrow are in tools/make/compile.mk, and those for the others are below.
# Targets run one after another, so `deps` ends before anything else starts. Within a target the
# compilers and the test suites run in parallel, and the experiments two at a time.

BUILD    = build
ID       =
ARGS     =
TABLE    =
X        =
Y        =
SEED     =
RECORD   = no
SECONDS  = 60
VARIANTS =
PREFIX  ?= /usr/local
CFLAGS  ?= -O3
GNUPLOT ?= gnuplot
WASM_CC ?= clang-19
PYTHON  ?= $(firstword $(wildcard $(BUILD)/peers/bin/python) python3)
HF      ?= $(firstword $(wildcard $(BUILD)/peers/bin/hf) hf)
JOBS    := $(shell getconf _NPROCESSORS_ONLN 2>/dev/null || echo 1)

override BUILD := $(patsubst %/,%,$(BUILD))
ifneq ($(words $(BUILD)),1)
$(error BUILD must name one folder, with no space in it; a relative path may help)
endif

CHAPTERS := $(shell ls chapters 2>/dev/null | sed -n 's/^[0-9][0-9]_\(.*\)\.c$$/\1/p')

# Identical bits need these. They come after CFLAGS, so that CFLAGS cannot undo them.
REQUIRED = -std=c11 -D_XOPEN_SOURCE=700 -D_DEFAULT_SOURCE -D_DARWIN_C_SOURCE -ffp-contract=off -Ilib
WARNINGS = -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion \
           -Wstrict-prototypes -Wmissing-prototypes -Wvla
ICONV   := $(if $(filter Darwin,$(shell uname)),-liconv)
LIBS     = -lgsl -lgslcblas -lutf8proc -lpcre2-8 -ljansson -lz -lm $(ICONV) $(LDLIBS)

# Homebrew's folder is not on the compiler's path on Apple silicon. A second make inherits the flags.
BREW     := $(if $(filter /opt/homebrew/include,$(CPPFLAGS)),,$(wildcard /opt/homebrew))
CPPFLAGS += $(BREW:%=-isystem %/include)
LDFLAGS  += $(BREW:%=-L%/lib)

# The system's own Python is the one that sees the system's Selenium.
export BROWSER_PYTHON ?= $(firstword $(wildcard /usr/bin/python3) python3)

export ARGS TABLE X Y
export BUILD ID SEED RECORD VARIANTS JOBS CHAPTERS DATA_MIRROR MODELS HF GNUPLOT
export MAKE V CC CFLAGS CPPFLAGS LDFLAGS REQUIRED WARNINGS LIBS
export PREFIX DESTDIR PROGRAM_PREFIX WASM_CC

PIPELINE = exec sh tools/make/pipeline.sh
COMPILE  = sh tools/make/alone.sh $(MAKE) -f tools/make/compile.mk --no-print-directory BUILD=$(BUILD) \
           $(if $(V),,-s) $(if $(filter -j%,$(MAKEFLAGS)),,-j$(JOBS))

ifndef PLAN
.NOTPARALLEL:
endif
.SUFFIXES:
.DEFAULT_GOAL = all
.PHONY: all $(CHAPTERS) core quick book figures plot tune data models programs test fingerprints verify \
        replicate robust same-bits lint bench oracle peers deps clean help solutions html test-html cite \
        pdf test-pdf slides test-slides install uninstall dist distcheck faults sanitize fuzz

# From program to table to figure to book
#
# Git keeps no dates, so content decides what is stale. $(PIPELINE) asks the programs for their
# EXPERIMENTS, finds which tables are DUE, and calls make again with that PLAN. $(STEP) runs the
# command that follows it, and writes its output safely; it leaves a figure or page that is current.
# quick, verify and replicate follow the same rules, with other FLAGS and folders.

PLAN    =
OUT     =
DATA    = $(OUT)figures/data
WORKED  = solutions/data
CACHE   = $(BUILD)/cache
CHECK   = no
REDRAW  = no

TABLES  = $(EXPERIMENTS:%=$(DATA)/%.tsv)
PLOTS   = $(patsubst %.gp,$(OUT)%.svg,$(sort $(wildcard figures/*.*.gp)))
DIAGRAMS = $(patsubst %.gp,$(OUT)%.svg,$(filter-out %/style.gp,$(sort $(wildcard figures/diagrams/*.gp))))
FIGURES = $(PLOTS) $(DIAGRAMS)
PROSE   = $(sort $(wildcard chapters/*.md))
SOLVED  = $(wildcard solutions/[0-9][0-9]_*.md)
PAGES   = book.md $(if $(SOLVED),solutions/solutions.md)
WEAVE   = $(BUILD)/bin/weave
STEP    = exec sh tools/make/step.sh

# $(call reads,FIGURE): a plot's own experiment, and any that the script names as table("other.id").
reads = $(filter-out diagrams/%,$(firstword $(subst -, ,$1))) \
        $(sort $(shell grep -v '^ *[$(HASH)]' figures/$1.gp | \
            grep -o "table( *[\"'][a-z0-9_.]*[\"'] *)" | tr "'" '"' | cut -d '"' -f 2))
tables_of = $(patsubst %,$(DATA)/%.tsv,$(call reads,$1))
HASH := \#

ifdef PLAN
export CHECK REDRAW
DUE_TABLES  = $(patsubst %,$(DATA)/%.tsv,$(filter $(EXPERIMENTS),$(DUE)))
DUE_ANSWERS = $(patsubst %,$(WORKED)/%.tsv,$(filter-out $(EXPERIMENTS),$(DUE)))
$(V).SILENT:
.SECONDEXPANSION:
# Calling the files phony makes their dates count for nothing.
.PHONY: due drawn $(DUE_TABLES) $(DUE_ANSWERS) $(FIGURES) $(DATA)/claims.tsv $(OUT)book.md $(PAGES)
due: $(DUE_TABLES) $(DUE_ANSWERS)
drawn: $(FIGURES)

# The table scaling.variance.tsv is what `build/bin/scaling scaling.variance` prints.
$(DUE_TABLES): $(DATA)/%.tsv: $(BUILD)/bin/$$(basename $$*)
	$(STEP) table $@  $< $* $(FLAGS) --data $(BUILD)/data --cache $(CACHE)

# A plot is what gnuplot prints, given the style, the plot's script and its table.
$(PLOTS): $(OUT)figures/%.svg: figures/style.gp figures/%.gp $$(call tables_of,$$*)
	$(STEP) figure $@ '$+'  "$$GNUPLOT" -d -e "DATA='$(word 3,$+)'" figures/style.gp figures/$*.gp

# A diagram has a second style, and no table but those that it names.
$(DIAGRAMS): $(OUT)figures/%.svg: figures/style.gp figures/diagrams/style.gp figures/%.gp $$(call tables_of,$$*)
	$(STEP) figure $@ '$+'  "$$GNUPLOT" -d -e "DATA='$(DATA)/'" $(filter %.gp,$+)

# The ledger gathers the tables' verdicts, and the book sets tables and figures into the prose.
$(DATA)/claims.tsv: $(WEAVE) $(TABLES)
	$(STEP) page $@  $(WEAVE) ledger --figures $(OUT)figures $(TABLES)

$(OUT)book.md: $(WEAVE) $(PROSE) $(TABLES) $(FIGURES) $(DATA)/claims.tsv
	$(STEP) page $@  $(WEAVE) book --data $(DATA) --figures $(OUT)figures $(FLAGS) $(PROSE)

# The worked solutions quote tables of their own: what the commands in the exercises print.
$(DUE_ANSWERS):
	$(STEP) solution $@  --data $(BUILD)/data --cache $(CACHE)

solutions/solutions.md: $(WEAVE) $(SOLVED) $(SOLVED:solutions/%=chapters/%) $(DUE_ANSWERS)
	$(STEP) page $@  $(WEAVE) solutions --solutions solutions --data $(DATA) --figures figures $(PROSE)

# A table that is not due must be there already.
$(DATA)/%.tsv:
	echo 'error: $@ is missing; run: make $(basename $*)' >&2; exit 1

else
# A file that is asked for by name: compile its programs alone, and plan for its experiments alone.
compile_for = $(if $(strip $1),$(COMPILE) $(addprefix $(BUILD)/bin/,$(sort $(basename $1))),:)
update_for  = ID='$(strip $1)' CHAPTERS='$(sort $(basename $1))' $(PIPELINE) update $@
.PRECIOUS: figures/%.svg figures/data/%.tsv
figures/data/%.tsv: need-libraries
	+@$(call compile_for,$*)
	@$(call update_for,$*)
figures/%.svg: figures/%.gp need-libraries need-gnuplot
	+@$(call compile_for,$(call reads,$*))
	@$(call update_for,$(call reads,$*))
book.md figures/data/claims.tsv: all ;
solutions/solutions.md: solutions ;

$(BUILD)/bin/%: need-libraries
	+@$(COMPILE) $@
$(BUILD)/tests/%: need-libraries need-cmocka
	+@$(COMPILE) $@
endif

##
## The book

all: need-gnuplot programs ## run the experiments that are due, draw the figures, weave book.md
	@$(PIPELINE) update $(PAGES)

#<file>: ## the same for one file, such as figures/ID.svg or figures/data/ID.tsv
#<chapter>: ## the same for one chapter
$(CHAPTERS): need-gnuplot programs
	@ID=$@ $(PIPELINE) update $(PAGES)

CORE = bottleneck reversal attention.cliff scorers scaling saturation \
       sinks.emergence sinks.look sinks.values sinks.moved sinks.remedies
core: need-gnuplot programs ## the same for the six founding topics, which need no download
	@ID='$(CORE)' $(PIPELINE) update $(PAGES)

quick: need-gnuplot programs ## the whole pipeline at --quick size, offline, into build/quick/
	@$(PIPELINE) quick $(BUILD)/quick/book.md
	@echo 'The quick book is $(BUILD)/quick/book.md. Its numbers show only that the code runs.'

book: need-gnuplot programs ## draw stale figures and weave book.md; runs no experiment
	@$(PIPELINE) make $(PAGES)

figures: need-gnuplot programs ## draw every figure again
	@$(PIPELINE) make REDRAW=yes drawn

plot: need-gnuplot ## a what-if's summary and picture, into build/plots/: ID=<experiment> ARGS="--set ..."
	+@COMPILE='$(COMPILE)' exec sh tools/make/plot.sh

solutions: programs ## run the exercises' commands that are due, and weave the solutions [ID]
	@$(PIPELINE) solutions

tune: programs ## rerun the searches for learning rates [ID]
	@$(PIPELINE) tune

##
## Labs

.PHONY: labs mark
DIR     =
ANSWERS = no
export DIR ANSWERS

labs: ## a student's folder of labs, into a new DIR; ANSWERS=yes fills them in
	@exec sh labs/make.sh

mark: ## judge each student's folder in DIR, on inputs from SEED=n; it runs their code
	@exec sh labs/mark.sh

##
## Citing, printing and installing

html: need-html ## the interactive edition, into build/html/; SOLUTIONS=no withholds the solutions
	+@sh tools/site/wasm/build.sh $(COMPILE)
	@exec sh tools/site/build.sh

cite: ## BibTeX and a plain line for the book, or a chapter, experiment, figure or claim [ID]
	@sh tools/make/cite.sh "$$ID"

pdf: need-pdf ## typeset book.md and the solutions, and convert the figures, into build/pdf/
	@exec sh tools/make/pdf.sh

test-pdf: need-test-pdf ## test the typesetting on a small book, with planted faults
	@exec sh tests/e2e/pdf.sh

slides: need-slides ## a deck for each chapter, for PowerPoint or LibreOffice, into build/slides/ [ID]
	@exec sh tools/slides/build.sh

test-slides: need-slides ## test the decks on a small book, with planted faults
	@exec sh tests/e2e/slides.sh

install: programs ## the chapters, attend, the library and its headers, under PREFIX
	@exec sh tools/make/install.sh install

uninstall: ## remove what install put under PREFIX
	@exec sh tools/make/install.sh uninstall

dist: ## a source archive, into build/; SOLUTIONS=no withholds the solutions
	@exec sh tools/make/dist.sh

distcheck: need-libraries need-distcheck ## build, run and install from the archive and a clone; run version 1.0's chapters
	@exec sh tests/e2e/distcheck.sh

##
## Checks

test: need-test programs ## the cmocka suites and the end-to-end tests, offline
	+@$(COMPILE) suites
	@exec sh tests/run.sh

test-html: need-test-html html $(BUILD)/bin/attend ## work every control of that site in headless Chromium, offline
	@cd tests/site && ls test_*.py | xargs -n 1 -P $(JOBS) $(BROWSER_PYTHON) -B -m unittest

verify: programs ## rerun from an empty cache and compare with the committed tables [ID]
	@$(PIPELINE) verify

replicate: programs ## rerun with SEED=n and list every verdict that differs; RECORD=yes keeps them [ID]
	@$(PIPELINE) replicate

robust: programs ## judge each claim on tuned arms again at equal learning rates, and record it [ID]
	@$(PIPELINE) robust

same-bits: need-libraries need-same-bits ## compare --quick tables across compilers, threads and processors [ID]
	+@sh tools/make/same-bits.sh build $(COMPILE)
	@sh tools/make/neon.sh
	@exec sh tools/make/same-bits.sh compare

faults: need-libraries need-test ## plant each mistake of tests/faults/list.txt in a copy, and see its check fail [ID]
	@exec sh tools/make/faults.sh

sanitize: need-libraries need-sanitize ## the suites under the address, undefined-behaviour and thread sanitizers [ID]
	+@COMPILE='$(COMPILE)' exec sh tools/make/sanitize.sh sanitize

fuzz: need-libraries need-fuzz ## libFuzzer on each parser, for SECONDS each [ID]
	+@COMPILE='$(COMPILE)' exec sh tools/make/sanitize.sh fuzz '$(SECONDS)'

fingerprints: programs ## accept today's --quick tables as the ones that `make test` expects
	@$(PIPELINE) fingerprints

lint: need-libraries need-lint ## formatting, static analysis, and warnings as errors
	+@failed=; for cc in gcc clang; do \
	    $(COMPILE) -k BUILD=$(BUILD)/lint/$$cc CC=$$cc CFLAGS='-O3 -Werror' objects || \
	    failed="$$failed $$cc"; \
	done; exec sh tools/make/lint.sh "$$failed"

##
## Against PyTorch, transformers and sacreBLEU

peers: ## install them in a Python environment of their own, build/peers/
	python3 -m venv $(BUILD)/peers
	$(BUILD)/peers/bin/python -m pip install torch numpy sacrebleu transformers gguf

bench: $(BUILD)/bin/bench $(BUILD)/bin/attend ## time ours and theirs, into build/bench.tsv [ID]
	$(PYTHON) -B tools/bench/bench.py $(BUILD)/bin/bench $(BUILD)/bench.tsv "$$ID"

oracle: $(BUILD)/bin/oracle $(BUILD)/bin/attend $(BUILD)/bin/circuits ## check our results against theirs
	@sh tools/make/fetch.sh $$(cut -f 1 tools/make/corpora.tsv tools/make/models.tsv | grep -vx -e corpus -e model | uniq)
	$(PYTHON) tools/oracle/oracle.py $(BUILD)/bin/oracle $(BUILD)/data
	$(PYTHON) -B tools/oracle/tokenisers.py $(BUILD)/bin/oracle $(BUILD)/data
	$(PYTHON) -B tools/oracle/models.py $(BUILD)/bin/oracle $(BUILD)/data
	$(PYTHON) -B tools/oracle/commands.py $(BUILD)/bin/attend $(BUILD)/data
	$(PYTHON) -B tools/oracle/circuits.py $(BUILD)/bin/circuits $(BUILD)/data

##
## Housekeeping

deps: ## install the missing system packages, also those of the targets named with it
	@sh tools/make/deps.sh install $(MAKECMDGOALS)

programs: need-libraries ## compile the chapters, attend and the weaver into build/bin/; runs nothing
	+@$(COMPILE) programs

data: ## download every corpus now, into build/data/
	@sh tools/make/fetch.sh

models: ## download the book's four pretrained models now, into build/data/ (1.5 GB)
	@sh tools/make/fetch.sh gpt2 t5-small smollm2-135m bert-base-uncased

clean: ## remove build/, with its downloads and trained models
	$(if $(findstring $(realpath $(BUILD)/.)/,$(if $(wildcard $(BUILD)),$(CURDIR)/)), \
	    $(error BUILD=$(BUILD) holds the sources, so it is not removed))
	rm -rf $(BUILD)

help: ## this list
	@awk -F ':.* ## ' '/^##/ { print substr($$0, 4) } \
	    /^#?[a-z<][a-z>-]*:.* ## / { sub(/^#/, "", $$1); printf "  %-13s %s\n", $$1, $$2 }' Makefile
	@echo
	@echo 'Chapters: $(CHAPTERS)'
	@echo '[ID]: ID="..." picks experiments or chapters, by name.'
	@echo 'Also: DATA_MIRROR, MODELS and BUILD (folders), CC, CFLAGS, JOBS, PYTHON, V=1. See docs/building.md.'

# need-NAME stops, with the command that installs them, if a package or a target's packages are missing.
need-%:
	@sh tools/make/deps.sh need $*
