.PHONY: gallery

gallery: all
	$(PYTHON) docs/gallery.py $(BUILD)/glassay >$(BUILD)/gallery.md
	@cp $(BUILD)/gallery.md docs/gallery.md
