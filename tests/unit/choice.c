#include "gpu/choice.h"
#include "unit.h"

static const DeviceList laptop = {
    3,
    {
        {.name = "lavapipe", .type = DEVICE_SOFTWARE, .memory = 64000},
        {.name = "small",
         .type = DEVICE_INTEGRATED,
         .memory = 256,
         .uuid = "0123abcd-0000-0000-0000-000000000000"},
        {.name = "old", .type = DEVICE_DISCRETE, .memory = 4000, .lacks = "64-bit atomics"},
    }};

/* The chosen index, or -1 with the reason in `err`. */
static int chosen(const DeviceList *list, const char *text, Error *err)
{
    DeviceChoice choice;
    int index = -1;
    return device_parse(&choice, text, err) && device_choose(&index, list, &choice, err) ? index
                                                                                         : -1;
}

static void auto_takes_a_small_gpu_over_software(void **state)
{
    (void)state;
    assert_int_equal(chosen(&laptop, "auto", &(Error){0}), 1);
    assert_int_equal(chosen(&laptop, "GPU", &(Error){0}), 1);
    assert_int_equal(chosen(&laptop, "cpu", &(Error){0}), 0);
}

static void a_device_can_be_named(void **state)
{
    (void)state;
    assert_int_equal(chosen(&laptop, "0", &(Error){0}), 0);
    assert_int_equal(chosen(&laptop, "GPU-0123ABCD-0000-0000-0000-000000000000", &(Error){0}), 1);
    assert_int_equal(chosen(&laptop, "7", &(Error){0}), -1);
    assert_int_equal(chosen(&laptop, "fastest", &(Error){0}), -1);
}

static void gpu_never_falls_back_to_software(void **state)
{
    (void)state;
    const DeviceList server = {1, {laptop.devices[0]}};
    assert_int_equal(chosen(&server, "auto", &(Error){0}), 0);
    assert_int_equal(chosen(&server, "gpu", &(Error){0}), -1);
}

static void a_missing_feature_is_named(void **state)
{
    (void)state;
    Error err = {0};
    assert_int_equal(chosen(&laptop, "2", &err), -1);
    assert_non_null(strstr(err.message, "old lacks 64-bit atomics"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(auto_takes_a_small_gpu_over_software),
        cmocka_unit_test(a_device_can_be_named),
        cmocka_unit_test(gpu_never_falls_back_to_software),
        cmocka_unit_test(a_missing_feature_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
