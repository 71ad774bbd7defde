# Formatting and static checks. Other files in mk/ add their languages to the `lint` target.

LINT_DIRS := $(wildcard harness perf techniques tests examples ci docs packaging)
C_FILES = $(shell find $(LINT_DIRS) -name '*.[ch]')
TIDY_FILES ?= $(filter %.c,$(C_FILES))
PYTHON_FILES = $(shell find $(LINT_DIRS) -name '*.py')
TYPED_PYTHON_FILES = $(filter-out tests/e2e/%,$(PYTHON_FILES))
SHELL_FILES = .ci/run $(shell find $(LINT_DIRS) -name '*.sh' -o -name '*.bash')

.PHONY: format lint lint-format lint-tidy lint-python lint-shell

format:
	@clang-format -i $(C_FILES)

lint: lint-format lint-tidy lint-python lint-shell

lint-format:
	@clang-format --dry-run --Werror $(C_FILES)

# The compiler pass holds plugins, which glassay itself builds, to the harness's warnings.
lint-tidy: $(GLAD_HEADER) $(TABLES)
	@printf '%s\n' $(filter-out $(SOURCES),$(TIDY_FILES)) | xargs -r -P $(JOBS) -n 8 \
	    $(CC) $(COMPILE_FLAGS) -Werror -fsyntax-only
	@printf '%s\n' $(TIDY_FILES) | xargs -P $(JOBS) -I{} clang-tidy --quiet {} -- \
	    $(COMPILE_FLAGS) -fno-caret-diagnostics -Xclang -analyzer-config -Xclang mode=shallow

lint-python:
	@$(PYTHON) -m flake8 --max-line-length 100 $(PYTHON_FILES)
	@$(PYTHON) -m mypy --strict --ignore-missing-imports --cache-dir $(BUILD)/mypy \
	    $(TYPED_PYTHON_FILES)

lint-shell:
	@shellcheck $(SHELL_FILES)
