/* The two maps of the request's array. */
#include "view/draw.h"

#include <stdio.h>
#include <string.h>

enum {
    MOST_CELL_WIDTH = 16,
    MOST_TILE_CELL_WIDTH = 4,
    MOST_ROWS = 256,
    MOST_BYTES_AT_ONCE = 1 << 18
};

static size_t array_index(const Scene *scene)
{
    return (size_t)array_list_find(scene->model->arrays,
                                   scene->request->logical[scene_focus_lane(scene)]);
}

/* The rows of a map that are in sight: a plain window if it can hold all that the request touches,
 * and otherwise only rows that it touches. */
typedef struct {
    uint32_t numbers[MOST_ROWS];
    int count;
    bool skips;
} Rows;

typedef struct {
    uint32_t numbers[2 * LIMIT_LANES]; /* in order, each once */
    int count;
} Touched;

static void touch(Touched *touched, uint32_t row)
{
    int at = 0;
    while (at < touched->count && touched->numbers[at] < row)
        at++;
    if (at < touched->count && touched->numbers[at] == row)
        return;
    memmove(&touched->numbers[at + 1], &touched->numbers[at],
            (size_t)(touched->count++ - at) * sizeof row);
    touched->numbers[at] = row;
}

static Rows choose_rows(const Touched *touched, uint32_t focus, uint32_t first, uint32_t end,
                        int room)
{
    Rows rows = {0};
    uint32_t low = touched->numbers[0], high = touched->numbers[touched->count - 1];
    first = MIN(first, low);
    end = MAX(end, high + 1);
    room = MIN(room, MOST_ROWS);
    if (high - low < (uint32_t)room) {
        rows.count = (int)MIN((uint32_t)room, end - first);
        if (high - first >= (uint32_t)room)
            first = MIN(low, end - (uint32_t)rows.count);
        for (int i = 0; i < rows.count; i++)
            rows.numbers[i] = first + (uint32_t)i;
        return rows;
    }
    int at = 0;
    while (touched->numbers[at] != focus)
        at++;
    rows.count = MIN(room, touched->count);
    rows.skips = high - low >= (uint32_t)touched->count;
    memcpy(rows.numbers, &touched->numbers[window_start(at, touched->count, rows.count)],
           (size_t)rows.count * sizeof focus);
    return rows;
}

/* The lanes whose bytes, from `starts`, overlap these. */
static LaneMask lanes_at(const Scene *scene, const uint32_t *starts, uint32_t first, uint32_t bytes)
{
    LaneMask lanes = 0;
    for (LaneMask rest = scene->schedule->active; rest; rest &= rest - 1) {
        int lane = lanes_first(rest);
        if (starts[lane] < first + bytes && first < starts[lane] + scene->schedule->rule.op.width)
            lanes |= lane_bit(lane);
    }
    return lanes;
}

static void draw_heading(const Scene *scene, const char *what, const Rows *rows, Canvas *canvas,
                         Rect row)
{
    Text text = {0};
    text_format(&text, "%s %s%s", scene->model->arrays.items[array_index(scene)].name, what,
                rows->skips ? " (rows in use)" : "");
    canvas_rule(canvas, row, text_string(&text));
    text_free(&text);
}

static uint32_t line_bytes(const Scene *scene)
{
    return (uint32_t)(scene->schedule->rule.banks * scene->schedule->rule.bank_bytes);
}

/* A flat array is shown in rows as long as the banks. */
static uint32_t row_elements(const Scene *scene, const SharedArray *array)
{
    if (array->rank > 1)
        return array->shape[array->rank - 1];
    return MAX(1, MIN(array->shape[0], line_bytes(scene) / array->element_bytes));
}

int memory_by_bank_height(const Scene *scene)
{
    const PlacedArray *placed = &scene->model->placement.arrays[array_index(scene)];
    uint32_t line = line_bytes(scene);
    return 2 +
           (int)MIN(MOST_ROWS, (placed->base + placed->bytes - 1) / line - placed->base / line + 1);
}

static void draw_unused_word(const Scene *scene, const LogicalAddress *logical, Address address,
                             Canvas *canvas, Rect cell)
{
    const SharedArray *array = &scene->model->arrays.items[array_index(scene)];
    const PlacedArray *placed = &scene->model->placement.arrays[array_index(scene)];
    int word_bytes = scene->schedule->rule.bank_bytes, at = 0;
    while (at < word_bytes - 1 && logical[at] == LOGICAL_IDLE)
        at++;
    uint32_t offset = logical[at] - array->start;
    if (logical[at] == LOGICAL_IDLE && address - placed->base < placed->bytes)
        canvas_repeat(canvas, cell, ROLE_ACCENT, GLYPH_SHADE);
    if (logical[at] == LOGICAL_IDLE || offset >= array->bytes)
        return;
    uint32_t row_bytes = row_elements(scene, array) * array->element_bytes;
    canvas_fill(canvas, cell, offset / row_bytes % 2 ? ROLE_ROW_ALT : ROLE_ROW);
    Label label = {""};
    if (cell.width >= 6)
        label = scene_element_label(scene, logical[at], word_bytes, cell.width - 1);
    if (label.text[0])
        scene_draw_label(canvas, cell, ROLE_TEXT, label.text);
    else if (array->rank > 1 && offset % row_bytes < (uint32_t)word_bytes)
        canvas_put(canvas, cell.x, cell.y, ROLE_STRONG, '[');
    else
        scene_draw_label(canvas, cell, ROLE_TEXT, "·");
}

static void draw_wanted_words(const Scene *scene, LaneMask lanes, bool alternate, Canvas *canvas,
                              Rect cell)
{
    LaneMask picked = scene_picked_lanes(scene) & lanes;
    LaneMask named = picked && scene->lane != NO_PICK ? picked : lanes;
    Mark mark = scene_lane_mark(scene, lanes_first(named));
    Label label = scene_lanes_label(named, mark, cell.width);
    /* Without shades, numbers side by side would run together. */
    if (canvas->plain && cell.width == 2 && alternate)
        label = scene_lanes_label(named, mark, 1);
    scene_draw_tile(canvas, cell, mark, alternate, picked, label.text);
    canvas_target(canvas, cell, TARGET_LANE, lanes_first(named));
}

/* `logical` has an entry for each byte of the line. */
static void draw_line(const Scene *scene, BankColumns columns, Address start,
                      const LogicalAddress *logical, Canvas *canvas, Rect row)
{
    const Address *addresses = scene->schedule->addresses;
    uint32_t word = (uint32_t)scene->schedule->rule.bank_bytes;
    int end = columns.first + columns.count, tiles_in_a_row = 0;
    Pen pen = pen_at(canvas, rect_cut_left(&row, columns.x - row.x));
    pen_right(&pen, pen.area.width - 1, ROLE_MUTED, "%s%u",
              pen.area.width >= GUTTER_WIDE && start < 100000 ? "byte " : "", start);
    for (int bank = columns.first, run; bank < end && row.width > 0; bank += run) {
        Address address = start + (uint32_t)bank * word;
        LaneMask lanes = lanes_at(scene, addresses, address, word);
        run = 1;
        while (lanes && bank + run < end &&
               lanes_at(scene, addresses, address + (uint32_t)run * word, word) == lanes)
            run++;
        Rect cell = rect_cut_left(&row, run * columns.cell_width);
        tiles_in_a_row = lanes ? tiles_in_a_row + 1 : 0;
        if (lanes) {
            draw_wanted_words(scene, lanes, tiles_in_a_row % 2 == 0, canvas, cell);
            continue;
        }
        draw_unused_word(scene, &logical[address - start], address, canvas, cell);
        if (bank == scene->bank)
            canvas_repeat(canvas,
                          rect_intersection(cell, (Rect){cell.x + cell.width / 2, cell.y, 1, 1}),
                          ROLE_STRONG, GLYPH_VERTICAL);
        canvas_target(canvas, cell, TARGET_BANK, bank);
    }
}

static Rows choose_lines(const Scene *scene, int room)
{
    const Schedule *schedule = scene->schedule;
    const PlacedArray *placed = &scene->model->placement.arrays[array_index(scene)];
    uint32_t line = line_bytes(scene);
    Touched touched = {0};
    for (LaneMask rest = schedule->active; rest; rest &= rest - 1) {
        Address address = schedule->addresses[lanes_first(rest)];
        touch(&touched, address / line);
        touch(&touched, (address + schedule->rule.op.width - 1) / line);
    }
    return choose_rows(&touched, schedule->addresses[scene_focus_lane(scene)] / line,
                       placed->base / line, (placed->base + placed->bytes - 1) / line + 1, room);
}

void draw_memory_by_bank(const Scene *scene, int gutter, Canvas *canvas, Rect area)
{
    const Rule *rule = &scene->schedule->rule;
    int room = area.width - gutter;
    if (area.height < 3 || room < 1)
        return;
    Rows rows = choose_lines(scene, area.height - 2);
    draw_heading(scene, "in memory, a column for each bank", &rows, canvas, rect_cut_top(&area, 1));
    BankColumns columns = {area.x + gutter, MAX(1, MIN(MOST_CELL_WIDTH, room / rule->banks)), 0,
                           MIN(rule->banks, room)};
    int focus = rule_locate(rule, scene->schedule->addresses[scene_focus_lane(scene)]).bank;
    columns.first =
        window_start(scene->bank != NO_PICK ? scene->bank : focus, rule->banks, columns.count);
    Rect header = rect_cut_top(&area, 1);
    Pen pen = pen_at(canvas, header);
    pen_right(&pen, gutter - 1, ROLE_MUTED, "bank");
    draw_bank_numbers(scene, columns, true, canvas, header);

    uint32_t line = line_bytes(scene);
    LogicalAddress *logical = memory_zeroed(MAX(MOST_BYTES_AT_ONCE, line), sizeof *logical);
    for (int i = 0, last; i < rows.count; i = last + 1) {
        uint32_t first = rows.numbers[i];
        last = i;
        while (last + 1 < rows.count && rows.numbers[last + 1] - first < MOST_BYTES_AT_ONCE / line)
            last++;
        placement_logical_range(&scene->model->placement, first * line,
                                (size_t)(rows.numbers[last] - first + 1) * line, logical);
        for (int row = i; row <= last; row++)
            draw_line(scene, columns, rows.numbers[row] * line,
                      &logical[(size_t)(rows.numbers[row] - first) * line], canvas,
                      rect_row(area, row));
    }
    free(logical);
}

typedef struct {
    const SharedArray *array;
    const PlacedArray *placed;
    uint32_t width, elements; /* of a row, and in all */
    int gutter, cell_width;
    uint32_t first_column;
    int columns;
} Tile;

static Tile tile_of(const Scene *scene)
{
    Tile tile = {.array = &scene->model->arrays.items[array_index(scene)],
                 .placed = &scene->model->placement.arrays[array_index(scene)]};
    tile.width = row_elements(scene, tile.array);
    tile.elements = MAX(1, tile.array->bytes / tile.array->element_bytes);
    return tile;
}

static uint32_t tile_rows(const Tile *tile)
{
    return (tile->elements - 1) / tile->width + 1;
}

int memory_tile_height(const Scene *scene)
{
    Tile tile = tile_of(scene);
    return 2 + (int)MIN(MOST_ROWS, tile_rows(&tile));
}

static void draw_row_index(const Tile *tile, uint32_t row, Canvas *canvas, Rect gutter)
{
    const SharedArray *array = tile->array;
    Text text = {0};
    if (array->rank == 1)
        text_format(&text, "[%u]", row * tile->width);
    uint32_t rows_each = tile_rows(tile);
    for (int axis = 0; axis < array->rank - 1; axis++) {
        rows_each = MAX(1, rows_each / array->shape[axis]);
        text_format(&text, "[%u]", row / rows_each % array->shape[axis]);
    }
    Pen pen = pen_at(canvas, gutter);
    pen_right(&pen, gutter.width - 1, ROLE_MUTED, "%s", text_string(&text));
    text_free(&text);
}

static int bank_of_element(const Scene *scene, const Tile *tile, uint32_t element)
{
    Address address = placed_address(tile->placed, element * tile->array->element_bytes);
    return rule_locate(&scene->schedule->rule, address).bank;
}

static LaneMask lanes_of_element(const Scene *scene, const Tile *tile, uint32_t element)
{
    uint32_t bytes = tile->array->element_bytes;
    return lanes_at(scene, scene->request->logical, tile->array->start + element * bytes, bytes);
}

static void draw_element(const Scene *scene, const Tile *tile, uint32_t element, Canvas *canvas,
                         Rect cell)
{
    int bank = bank_of_element(scene, tile, element);
    LaneMask lanes = lanes_of_element(scene, tile, element);
    LaneMask picked = lanes & scene_picked_lanes(scene);
    int lane = lanes_first(picked ? picked : lanes);
    if (picked)
        canvas_fill(canvas, cell, ROLE_PICKED);
    else if (!canvas->plain)
        canvas_fill(canvas, cell, role_ramp(bank, scene->schedule->rule.banks));
    canvas_target(canvas, cell, lanes ? TARGET_LANE : TARGET_BANK, lanes ? lane : bank);
    if (!lanes && bank == scene->bank)
        canvas_put(canvas, cell.x, cell.y, ROLE_STRONG, GLYPH_VERTICAL);
    if (!lanes)
        return;
    Mark mark = scene_lane_mark(scene, lane);
    canvas_put(canvas, cell.x, cell.y, picked ? ROLE_PICKED : ROLE_STRONG,
               mark_styles[mark == MARK_LATER ? MARK_WAITING : mark].glyph);
}

static bool is_blank(const Canvas *canvas, Rect cells)
{
    cells = rect_intersection(cells, canvas_rect(canvas));
    for (int x = cells.x; cells.height && x < cells.x + cells.width; x++)
        if (canvas_cell(canvas, x, cells.y)->codepoint != ' ')
            return false;
    return true;
}

/* Banks are numbered after each mark, and then every fourth, wherever there is space. */
static void number_banks(const Scene *scene, const Tile *tile, uint32_t first, int count,
                         Canvas *canvas, Rect row)
{
    for (int pass = 0; pass < 2; pass++) {
        for (int i = 0; i < count; i++) {
            uint32_t element = first + (uint32_t)i;
            int bank = bank_of_element(scene, tile, element);
            bool marked = lanes_of_element(scene, tile, element) != 0;
            bool repeats = i > 0 && bank_of_element(scene, tile, element - 1) == bank;
            bool regular = (bank % 4 == 0 || tile->cell_width >= 3) && !repeats;
            if (pass == 0 ? !marked : marked || !regular)
                continue;
            char label[16];
            int width = snprintf(label, sizeof label, "%d", bank);
            Rect cells = {row.x + i * tile->cell_width + (marked || tile->cell_width > 3), row.y,
                          width, 1};
            Rect margin = {cells.x - !marked, cells.y, width + !marked + 1, 1};
            if (marked && tile->cell_width > width)
                margin.width--;
            Pen pen = pen_at(canvas, cells);
            if (cells.x + width <= row.x + row.width &&
                is_blank(canvas, rect_intersection(margin, row)))
                pen_text(
                    &pen,
                    marked && !(lanes_of_element(scene, tile, element) & scene_picked_lanes(scene))
                        ? ROLE_STRONG
                        : ROLE_TEXT,
                    label);
        }
    }
}

static void draw_column_numbers(const Tile *tile, Canvas *canvas, Rect row)
{
    Pen pen = pen_at(canvas, rect_cut_left(&row, tile->gutter));
    pen_right(&pen, tile->gutter - 1, ROLE_MUTED, tile->array->rank > 1 ? "column" : "plus");
    uint32_t stride = tile->cell_width > 1 ? 4 : 8;
    for (int i = 0; i < tile->columns; i++) {
        uint32_t column = tile->first_column + (uint32_t)i;
        pen = pen_at(canvas, row);
        pen.x += i * tile->cell_width + (tile->cell_width > 3);
        if (column % stride == 0 && pen_room(&pen) >= snprintf(NULL, 0, "%u", column))
            pen_format(&pen, ROLE_MUTED, "%u", column);
    }
}

static uint32_t element_of_lane(const Scene *scene, const Tile *tile, int lane)
{
    return (scene->request->logical[lane] - tile->array->start) / tile->array->element_bytes;
}

void draw_memory_tile(const Scene *scene, int gutter, Canvas *canvas, Rect area)
{
    int room = area.width - gutter;
    if (area.height < 3 || room < 1)
        return;
    Tile tile = tile_of(scene);
    uint32_t focus = element_of_lane(scene, &tile, scene_focus_lane(scene));
    tile.gutter = gutter;
    tile.columns = MIN((int)tile.width, room);
    tile.cell_width = MIN(MOST_TILE_CELL_WIDTH, room / tile.columns);
    tile.first_column =
        (uint32_t)window_start((int)(focus % tile.width), (int)tile.width, tile.columns);
    Touched touched = {0};
    touch(&touched, focus / tile.width);
    for (LaneMask rest = scene->schedule->active; rest; rest &= rest - 1)
        if (element_of_lane(scene, &tile, lanes_first(rest)) < tile.elements)
            touch(&touched, element_of_lane(scene, &tile, lanes_first(rest)) / tile.width);
    Rows rows = choose_rows(&touched, focus / tile.width, 0, tile_rows(&tile), area.height - 2);
    draw_heading(scene,
                 canvas->plain ? "as declared, numbered by bank"
                               : "as declared, coloured and numbered by bank",
                 &rows, canvas, rect_cut_top(&area, 1));
    draw_column_numbers(&tile, canvas, rect_cut_top(&area, 1));
    for (int i = 0; i < rows.count; i++) {
        Rect row = rect_row(area, i);
        draw_row_index(&tile, rows.numbers[i], canvas, rect_cut_left(&row, gutter));
        uint32_t first = rows.numbers[i] * tile.width + tile.first_column;
        int count =
            first < tile.elements ? (int)MIN((uint32_t)tile.columns, tile.elements - first) : 0;
        for (int column = 0; column < count; column++)
            draw_element(scene, &tile, first + (uint32_t)column, canvas,
                         (Rect){row.x + column * tile.cell_width, row.y, tile.cell_width, 1});
        number_banks(scene, &tile, first, count, canvas, row);
    }
}
