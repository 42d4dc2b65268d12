# Rules for GNU Make, from sculpts, scans and meshes to pictures and video; see impasto-make(7).
#
# Every stage refuses a stream that was cut short, and -o writes a whole file or none. So a failure
# anywhere in a pipe fails its rule, and leaves nothing behind.

RENDERS ?= renders/
FFMPEG ?= ffmpeg

impasto_goal := $(.DEFAULT_GOAL)
impasto_folder = $(if $(wildcard $(@D)),,@mkdir -p $(@D))
impasto_model = splat-cluster | splat-vq $(VQFLAGS) -o $@
impasto_render = splat-render $(RENDERFLAGS) $< | splat-taa $(TAAFLAGS)

.PRECIOUS: %.vq %.bricks %.pack %-baked.pack

%.vq: %.sdf
	$(impasto_folder)
	sdf-eval $(EVALFLAGS) --deps $@.d $< | $(impasto_model)

%.bricks: %.sdf
	$(impasto_folder)
	sdf-eval $(EVALFLAGS) --emit bricks --deps $@.d -o $@ $<

define impasto_import_rule
%.vq: %.$1
	$$(impasto_folder)
	splat-convert $$(CONVERTFLAGS) --deps $$@.d $$< | $$(impasto_model)
endef
$(foreach ending,glb gltf obj ply stl pts xyz csv,$(eval $(call impasto_import_rule,$(ending))))

%.pack: %.scene
	$(impasto_folder)
	splat-scene $(SCENEFLAGS) --deps $@.d -o $@ $<

# Y4M cannot say what its colours mean, so ffmpeg is told. It is also the one stage that takes a
# short input for a whole one, and writes in place: hence pipefail, and the second name.
impasto_encode = $(FFMPEG) -v error -y -f yuv4mpegpipe -i - \
	-vf setparams=colorspace=smpte170m:color_primaries=bt709:color_trc=iec61966-2-1 \
	-movflags +faststart $(FFMPEGFLAGS) -f mp4
$(RENDERS)%.mp4: private SHELL := bash
$(RENDERS)%.mp4: private .SHELLFLAGS := -o pipefail -c

# The rules for what is made from a scene or a model, whose ending is $1.
define impasto_render_rules
%-baked.pack: %.$1
	splat-bake $$(BAKEFLAGS) -o $$@ $$<

$(foreach format,png exr y4m,
$(RENDERS)%.$(format): %.$1
	$$(impasto_folder)
	$$(impasto_render) -o $$@
)
$(foreach format,png exr,
$(RENDERS)%/$(format).done: %.$1
	$$(impasto_folder)
	@rm -f $$@ && find $$(@D)/ -maxdepth 1 -name 'frame.*.$(format)' -delete
	$$(impasto_render) -o $$(@D)/frame.%04d.$(format)
	@touch $$@
)
$(RENDERS)%.mp4: %.$1
	$$(impasto_folder)
	part=$$(@D)/.$$(@F).$$$$$$$$; trap 'rm -f "$$$$part"' EXIT; \
	$$(impasto_render) -f y4m | $$(impasto_encode) "file:$$$$part" && mv -f "$$$$part" $$@
endef
$(foreach ending,pack vq,$(eval $(call impasto_render_rules,$(ending))))

# Lists files under some folders, but not hidden ones, nor those whose names Make would misread.
impasto_odd := [][:space:]\#$$%*:;=?\\|()[]
impasto_find = find -H $1 -mindepth 1 \( -name '.*' -o -name '*$(impasto_odd)*' \) -prune -o

# A depfile says what the last build read. The first build has none, so each scene is asked what it
# needs. One with a fault says nothing here, and gives its message when it is packed.
impasto_needs := $(shell export PATH='$(PATH)' LC_ALL=C; \
	$(call impasto_find,. $(subst :, ,$(VPATH))) -name '*.scene' -printf '%P %p\n' 2>/dev/null \
	| awk '!seen[$$1]++' | while read -r name path; do \
		printf '\n%s\n' "$${name%.scene}.pack"; splat-scene --list "$$path" 2>/dev/null; \
	done | grep -v '$(impasto_odd)' | awk -v RS= '{ for (i = 2; i <= NF; i++) print $$1 ":" $$i }')
$(foreach rule,$(impasto_needs),$(eval $(rule)))

-include $(shell $(call impasto_find,.) \
	\( -name '*.vq.d' -o -name '*.bricks.d' -o -name '*.pack.d' \) -print 2>/dev/null)

.DEFAULT_GOAL := $(impasto_goal)
