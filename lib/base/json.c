#include "base/json.h"

#include <locale.h>
#include <wchar.h>

void json_string(FILE *out, const char *text, size_t size)
{
    locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL);
    locale_t before = uselocale(utf8);

    fputc('"', out);
    for (size_t at = 0, step = 0; at < size; at += step) {
        wchar_t c = 0;
        step = mbrtowc(&c, text + at, size - at, &(mbstate_t){0});
        if (step == 0 || step > size - at || c > 0x10ffff) {
            fputs("\\ufffd", out);
            step = 1;
        } else if (c < ' ' || c == '"' || c == '\\') {
            fprintf(out, c < ' ' ? "\\u%04x" : "\\%c", (int)c);
        } else {
            fwrite(text + at, 1, step, out);
        }
    }
    fputc('"', out);

    uselocale(before);
    if (utf8)
        freelocale(utf8);
}
