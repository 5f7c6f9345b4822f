#include "console/json.h"

lap_json *lap_json_begin(FILE *file) {
    static lap_json json;
    json = (lap_json){.indented = true, .output.file = file};
    lap_json_open_document(&json);
    return &json;
}
