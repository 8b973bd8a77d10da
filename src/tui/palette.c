#include "tui/palette.h"

#include "base/memory.h"

enum { BLACK = 0, RED = 1, GREEN = 2, BLUE = 4, WHITE = 7, CUBE = 16, GREYS = 232 };

typedef struct {
    int red, green, blue;
} Channels;

static Channels channels_of(Colour colour)
{
    return (Channels){colour >> 16 & 0xFF, colour >> 8 & 0xFF, colour & 0xFF};
}

static int distance(Channels a, Channels b)
{
    int red = a.red - b.red, green = a.green - b.green, blue = a.blue - b.blue;
    return red * red + green * green + blue * blue;
}

static int cube_step(int channel)
{
    return channel < 48 ? 0 : MAX(1, (channel - 35) / 40);
}

static int cube_level(int step)
{
    return step ? 55 + 40 * step : 0;
}

/* The first 16 are left out: every user has set them differently. */
static int nearest_of_256(Channels wanted)
{
    int red = cube_step(wanted.red), green = cube_step(wanted.green), blue = cube_step(wanted.blue);
    Channels cube = {cube_level(red), cube_level(green), cube_level(blue)};
    int grey = MIN(23, MAX(0, ((wanted.red + wanted.green + wanted.blue) / 3 - 3) / 10));
    int level = 8 + 10 * grey;
    if (distance(wanted, (Channels){level, level, level}) < distance(wanted, cube))
        return GREYS + grey;
    return CUBE + 36 * red + 6 * green + blue;
}

/* By hue, since by distance every soft colour would be white. */
static int nearest_of_8(Channels wanted)
{
    int most = MAX(wanted.red, MAX(wanted.green, wanted.blue));
    int least = MIN(wanted.red, MIN(wanted.green, wanted.blue));
    if (most - least < 48)
        return most < 128 ? BLACK : WHITE;
    int middle = (most + least) / 2;
    return (wanted.red > middle ? RED : 0) | (wanted.green > middle ? GREEN : 0) |
           (wanted.blue > middle ? BLUE : 0);
}

static int nearest(Colour colour, int available)
{
    if (colour == COLOUR_NONE)
        return -1;
    if (available >= PALETTE_DIRECT) /* its lowest numbers still name indexed colours */
        return colour < 0x100 ? colour | 0x100 : colour;
    return (available >= 256 ? nearest_of_256 : nearest_of_8)(channels_of(colour));
}

PaletteColours palette_colours(Look look, int available)
{
    PaletteColours colours = {nearest(look.foreground, available),
                              nearest(look.background, available)};
    if (available < 256 && colours.foreground >= 0 && colours.foreground == colours.background)
        colours.foreground = colours.background & GREEN ? BLACK : WHITE;
    return colours;
}
