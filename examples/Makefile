# Builds every example from its text, into out/. It also shows how to drive Impasto from Make.
#   make            the stills
#   make films      the claymation and the short film, as Y4M
#   make pictures   the README's pictures; this needs ImageMagick
# RENDER passes options to splat-render, such as RENDER='-s 1920x1080 -n 128'; BAKE to splat-bake.

OUT ?= out
HERE := $(dir $(realpath $(lastword $(MAKEFILE_LIST))))
export PATH := $(PATH):$(HERE)../build/bin
VPATH := $(HERE) $(HERE)gallery

# Every stage refuses a stream that was cut short, and -o writes a whole file or none. So a failure
# anywhere in a pipe fails its rule and leaves nothing behind.
PICTURE = splat-render $(RENDER) $(1) $< | splat-taa $(2) -o $@

STEPS := $(foreach step,0 0.3 0.6 0.9,$(OUT)/steps-$(step).png)
SCULPTS := $(OUT)/still-life.png $(OUT)/fox.png $(OUT)/knob.png $(OUT)/shell.png
LIT := $(foreach scene,canyon cave,$(OUT)/$(scene).png $(OUT)/$(scene)-baked.png)

.PHONY: stills films pictures clean
.DELETE_ON_ERROR:
.SECONDARY:

stills: $(SCULPTS) $(OUT)/knob.stl $(STEPS) $(OUT)/landscape.png $(OUT)/night.png
stills: $(LIT)
films: $(OUT)/wave.y4m $(OUT)/film.y4m

$(OUT):
	mkdir -p $@

$(OUT)/%.sdf: %.awk | $(OUT)
	awk -f $< > $@

$(OUT)/%.points: %.sdf | $(OUT)
	sdf-eval $(EVAL) -z lz4 --deps $@.d -o $@ $<

$(OUT)/%.points: $(OUT)/%.sdf
	sdf-eval $(EVAL) -z lz4 -o $@ $<

$(OUT)/%.vq: $(OUT)/%.points
	splat-cluster $< | splat-vq -o $@

$(OUT)/%.stl: %.sdf | $(OUT)
	sdf-eval $(EVAL) --emit bricks $< | sdf-mesh --tolerance 0.02 -o $@

# A scene finds the files that are not beside it in the current folder.
$(OUT)/%.pack: %.scene
	cd $(OUT) && splat-scene -o $(@F) $(abspath $<)

$(SCULPTS): $(OUT)/%.png: $(OUT)/%.vq
	$(call PICTURE,-e ground $(CAMERA))
$(OUT)/knob.png: CAMERA = -e 'camera at=28,66,80 look=0,6,0'

$(OUT)/wave.points: EVAL ?= -r 400
$(OUT)/wave.y4m: $(OUT)/wave.vq
	$(call PICTURE,-e ground)

$(OUT)/steps.pack: $(OUT)/props.vq $(OUT)/table.vq $(OUT)/wall.vq
$(STEPS): $(OUT)/steps-%.png: $(OUT)/steps.pack
	$(call PICTURE,-e 'set instance looseness=$*')

$(OUT)/forest.scene: forest.awk $(OUT)/hills.vq
	splat-convert --lod 1 -o $@.csv $(OUT)/hills.vq && awk -f $< $@.csv > $@ && rm $@.csv
$(OUT)/landscape.pack: $(addprefix $(OUT)/,hills.vq oak.vq cypress.vq far-oak.vq far-cypress.vq house.vq \
    clouds.vq poppies.vq forest.scene)
$(OUT)/landscape.png: $(OUT)/landscape.pack
	$(call PICTURE)

$(OUT)/street.scene: street.awk | $(OUT)
	awk -f $< > $@
$(OUT)/night.pack $(OUT)/film.pack: $(addprefix $(OUT)/,paving.vq house.vq lantern.vq cord.vq dusk.vq wave.vq street.scene)
$(OUT)/film.pack: night.scene
$(OUT)/night.png: $(OUT)/night.pack
	$(call PICTURE,,--bloom)
$(OUT)/film.y4m: $(OUT)/film.pack
	$(call PICTURE,,--bloom)

$(OUT)/canyon.pack: $(addprefix $(OUT)/,butte.vq vault.vq sand.vq boulder.vq fox.vq)
$(OUT)/cave.pack: $(OUT)/grotto.vq
$(OUT)/%-baked.pack: $(OUT)/%.pack
	splat-bake $(BAKE) -o $@ $<
$(LIT): %.png: %.pack
	$(call PICTURE,,--bloom)

JPEG = -quality 82 -sampling-factor 1x1 -strip $(HERE)pictures/$(1).jpg
pictures: stills
	convert $(OUT)/landscape.png -resize 1100x $(call JPEG,landscape)
	convert $(OUT)/night.png -resize 1100x $(call JPEG,night)
	convert $(OUT)/canyon.png $(OUT)/canyon-baked.png +append -resize 1600x $(call JPEG,canyon)
	convert $(OUT)/cave-baked.png -resize 1100x $(call JPEG,cave)
	convert $(STEPS) -gravity center -crop 960x720+20+0 +repage +append -resize 1600x $(call JPEG,steps)
	convert $(SCULPTS) -gravity center -crop 900x720+0+0 +repage +append -resize 1600x $(call JPEG,sculpts)

clean:
	rm -rf $(OUT)

-include $(wildcard $(OUT)/*.points.d)
