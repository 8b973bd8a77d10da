# `make pictures` redraws the manual's pictures.

.PHONY: pictures
pictures: $(BUILD)/bankviz
	@mkdir -p docs/images
	$< export transpose --size 100x28 --animate -o docs/images/viewer.svg
	$< export transpose --size 100x28 --view compare --layout 'tile=pad 1' --theme light \
		--wavefront last -o docs/images/compare.svg
