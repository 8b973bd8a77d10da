#include "tui/palette.h"

#include <criterion/criterion.h>

TestSuite(tui_palette, .timeout = 120);

static int foreground(Colour colour, int available)
{
    return palette_colours((Look){colour, COLOUR_NONE, 0}, available).foreground;
}

Test(tui_palette, each_of_xterms_colours_maps_to_itself)
{
    static const int levels[] = {0, 95, 135, 175, 215, 255};
    for (int i = 0; i < 216; i++)
        cr_assert_eq(foreground(levels[i / 36] << 16 | levels[i / 6 % 6] << 8 | levels[i % 6], 256),
                     16 + i);
    for (int i = 0; i < 24; i++)
        cr_assert_eq(foreground((8 + 10 * i) * 0x010101, 256), 232 + i);
}

Test(tui_palette, direct_colour_stays_clear_of_the_indexed_numbers)
{
    cr_assert_eq(foreground(0xFF8700, PALETTE_DIRECT), 0xFF8700);
    cr_assert_geq(foreground(0x000001, PALETTE_DIRECT), 256);
    cr_assert_eq(foreground(COLOUR_NONE, PALETTE_DIRECT), -1);
}

Test(tui_palette, no_text_vanishes_in_eight_colours)
{
    for (size_t i = 0; i < theme_shipped_count(); i++) {
        Theme theme;
        theme_shipped(i, &theme);
        for (int role = 0; theme_has_colour(&theme) && role < ROLE_COUNT; role++) {
            PaletteColours colours = palette_colours(theme_look(&theme, &(Cell){.role = role}), 8);
            cr_assert_neq(colours.foreground, colours.background, "%s, role %d", theme.name, role);
        }
    }
    cr_assert_eq(foreground(0x87D787, 8), 2, "a soft green is green, not white");
}
