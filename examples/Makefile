# Builds every example from its text, into out/, by the rules of impasto-make(7).
#   make            the stills
#   make films      the claymation and the two short films, as Y4M; out/film.mp4 needs ffmpeg
#   make pictures   the README's pictures; this needs ImageMagick
# RENDER passes options to splat-render, such as RENDER='-s 1920x1080 -n 128'; EVAL to sdf-eval, and
# BAKE to splat-bake.

HERE := $(dir $(realpath $(lastword $(MAKEFILE_LIST))))

ifndef IN_OUT # Results go in the current folder, so Make starts again there.

OUT ?= out
GOALS := $(filter-out clean,$(or $(MAKECMDGOALS),stills))
.PHONY: again clean $(GOALS)
$(GOALS): again ;
again: $(filter clean,$(MAKECMDGOALS))
	@mkdir -p $(OUT) && $(MAKE) --no-print-directory -C $(OUT) -f $(HERE)Makefile IN_OUT=1 $(GOALS:$(OUT)/%=%)
clean:
	rm -rf $(OUT)

else

# The tools and the rules are those of this source tree, or of this installation.
export PATH := $(PATH):$(HERE)../build/bin:$(HERE)../../../../bin
VPATH := $(HERE)gallery $(HERE)worlds $(HERE)
RENDERS :=
EVALFLAGS = $(EVAL)
BAKEFLAGS = $(BAKE)
RENDERFLAGS = $(RENDER) $(VIEW)
include $(firstword $(wildcard $(HERE)../lib/share/impasto.mk) $(HERE)../../../../include/impasto.mk)

SCULPTS := still-life.png fox.png knob.png shell.png
STEPS := $(foreach step,0 0.3 0.6 0.9,steps-$(step).png)
LIT := $(foreach scene,canyon cave,$(scene).png $(scene)-baked.png)
STRIP := $(foreach frame,26 62 98 152 178 234,worlds-$(frame).png)

.PHONY: stills films pictures
.DELETE_ON_ERROR:
.SECONDARY:

stills: $(SCULPTS) knob.stl $(STEPS) landscape.png night.png $(LIT)
films: wave.y4m film.y4m worlds.y4m

$(SCULPTS) wave.y4m wave.mp4: VIEW = -e ground
knob.png: VIEW += -e 'camera at=28,66,80 look=0,6,0'
wave.vq: EVAL ?= -r 400
$(LIT) night.png film.y4m film.mp4 worlds.y4m worlds.mp4: TAAFLAGS = --bloom

$(STEPS): steps-%.png: steps.pack
	splat-render $(RENDER) -e 'set instance looseness=$*' $< | splat-taa -o $@

$(STRIP): worlds-%.png: worlds.pack
	splat-render $(RENDER) --frames $* $< | splat-taa --bloom -o $@

knob.stl: knob.sdf
	sdf-eval $(EVAL) --emit bricks $< | sdf-mesh --tolerance 0.02 -o $@

%.sdf: %.awk
	awk -f $< > $@
street.scene hops.scene: %.scene: %.awk
	awk -f $< > $@
forest.scene: forest.awk hills.vq
	splat-convert --lod 1 -o $@.csv hills.vq && awk -f $< $@.csv > $@ && rm $@.csv

JPEG = -quality 82 -sampling-factor 1x1 -strip $(HERE)pictures/$(1).jpg
pictures: stills $(STRIP)
	convert landscape.png -resize 1100x $(call JPEG,landscape)
	convert night.png -resize 1100x $(call JPEG,night)
	convert canyon.png canyon-baked.png +append -resize 1600x $(call JPEG,canyon)
	convert cave-baked.png -resize 1100x $(call JPEG,cave)
	convert $(STEPS) -gravity center -crop 960x720+20+0 +repage +append -resize 1600x $(call JPEG,steps)
	convert $(SCULPTS) -gravity center -crop 900x720+0+0 +repage +append -resize 1600x $(call JPEG,sculpts)
	montage $(STRIP) -tile 3x -geometry 640x360+0+0 $(call JPEG,worlds)

endif
