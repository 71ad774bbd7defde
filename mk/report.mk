# report.html's page, which is built into the program, and the checks on its scripts.

PAGE := harness/report/page
# main.js starts the page, so it comes last.
PAGE_SCRIPTS := $(filter-out %/main.js,$(sort $(wildcard $(PAGE)/*.js))) $(PAGE)/main.js

$(BUILD)/generated/report-page.html: $(PAGE)/page.html $(PAGE)/page.css $(PAGE_SCRIPTS)
	@mkdir -p $(@D) && echo "  PAGE  $@"
	@sed -e '/<style id="style">/r $(PAGE)/page.css' \
	    $(foreach script,$(PAGE_SCRIPTS),-e '/<script id="code">/r $(script)') $< >$@

$(BUILD)/obj/harness/report/html.o: $(BUILD)/generated/report-page.html

.PHONY: lint-javascript

lint: lint-javascript

# The scripts share one scope, so unknown names are for tsc to find. NODE_PATH is where Debian
# keeps eslint's modules.
lint-javascript:
	@tsc --project $(PAGE)
	@NODE_PATH=/usr/share/nodejs eslint --format unix $(PAGE_SCRIPTS)
