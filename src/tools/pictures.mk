# `make pictures` redraws the manual's pictures.

.PHONY: pictures
pictures: $(BUILD)/bankviz
	@mkdir -p docs/images
	$< export stride -D stride=4 --size 100x28 --animate -o docs/images/viewer.svg
	$< export transpose --size 100x28 --view compare --layout 'tile=pad 1' --theme light \
		--access 2 --wavefront last -o docs/images/compare.svg
