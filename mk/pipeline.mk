# Checks on the CI templates in ci/. Debian has no actionlint, so that runs where it is installed.

ACTIONLINT ?= $(shell command -v actionlint)

.PHONY: lint-pipelines

lint: lint-pipelines

lint-pipelines:
	@yamllint --strict --config-data '{extends: relaxed, rules: {line-length: {max: 110}}}' ci/*.yml
	@$(if $(ACTIONLINT),$(ACTIONLINT) ci/github-actions.yml,echo "actionlint is not installed: skipped")
