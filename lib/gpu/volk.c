/* volk loads Vulkan at run time, so that a tool starts, and can say so, where there is none. */
#define VOLK_IMPLEMENTATION
#include <volk.h>
