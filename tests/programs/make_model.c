/* Usage: make-model FILE LAYERS WIDTH VOCABULARY
 * Writes a LLaMA model with random weights for llama.cpp, in GGUF version 3. The same arguments
 * give the same file. 22 2048 32000 is the shape of a model of 1.1 billion weights. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    ALIGNMENT = 32,
    HEAD_WIDTH = 64,
    MAX_LAYERS = 100,
    TENSORS_IN_LAYER = 9,
    SPECIAL_TOKENS = 3,
    FIRST_WORD = SPECIAL_TOKENS + 256
};

enum {
    VALUE_UINT32 = 4,
    VALUE_INT32 = 5,
    VALUE_FLOAT32 = 6,
    VALUE_STRING = 8,
    VALUE_ARRAY = 9
};

enum {
    TOKEN_NORMAL = 1,
    TOKEN_CONTROL = 3,
    TOKEN_BYTE = 6
};

/* One with a single row is a norm's scales, in 32-bit floats. The rest are in 16-bit floats. */
typedef struct tensor {
    char name[32];
    uint64_t columns, rows;
    uint64_t zero_rows; /* At its start. */
} tensor;

static FILE *file;
static tensor tensors[3 + MAX_LAYERS * TENSORS_IN_LAYER];
static size_t tensor_count;

static void put_32(uint32_t value) {
    fwrite(&value, sizeof value, 1, file);
}

static void put_64(uint64_t value) {
    fwrite(&value, sizeof value, 1, file);
}

static void put_float(float value) {
    fwrite(&value, sizeof value, 1, file);
}

static void put_string(const char *text) {
    put_64(strlen(text));
    fputs(text, file);
}

static void put_key(const char *key, uint32_t type) {
    put_string(key);
    put_32(type);
}

static void put_count(const char *key, uint32_t count) {
    put_key(key, VALUE_UINT32);
    put_32(count);
}

static void begin_array(const char *key, uint32_t type, uint64_t count) {
    put_key(key, VALUE_ARRAY);
    put_32(type);
    put_64(count);
}

/* Three keys. After the special tokens and one for each byte, every token is a word like " w300".
 */
static void put_vocabulary(uint32_t count) {
    static const char *const special[SPECIAL_TOKENS] = {"<unk>", "<s>", "</s>"};
    put_key("tokenizer.ggml.model", VALUE_STRING);
    put_string("llama");
    begin_array("tokenizer.ggml.tokens", VALUE_STRING, count);
    for (uint32_t token = 0; token < count; token++) {
        char text[32];
        if (token < SPECIAL_TOKENS)
            snprintf(text, sizeof text, "%s", special[token]);
        else if (token < FIRST_WORD)
            snprintf(text, sizeof text, "<0x%02X>", token - SPECIAL_TOKENS);
        else
            snprintf(text, sizeof text, "\u2581w%u", token);
        put_string(text);
    }
    begin_array("tokenizer.ggml.token_type", VALUE_INT32, count);
    for (uint32_t token = 0; token < count; token++)
        put_32(token < SPECIAL_TOKENS ? TOKEN_CONTROL
               : token < FIRST_WORD   ? TOKEN_BYTE
                                      : TOKEN_NORMAL);
}

static tensor *add_tensor(int layer, const char *name, uint64_t columns, uint64_t rows) {
    tensor *added = &tensors[tensor_count++];
    *added = (tensor){.columns = columns, .rows = rows};
    if (layer < 0)
        snprintf(added->name, sizeof added->name, "%s.weight", name);
    else
        snprintf(added->name, sizeof added->name, "blk.%d.%s.weight", layer, name);
    return added;
}

/* Every width is a multiple of the alignment, so no tensor needs padding. */
static void put_tensor_table(void) {
    uint64_t offset = 0;
    for (const tensor *each = tensors; each < tensors + tensor_count; each++) {
        int matrix = each->rows > 1;
        put_string(each->name);
        put_32(matrix ? 2 : 1);
        put_64(each->columns);
        if (matrix)
            put_64(each->rows);
        put_32(matrix);
        put_64(offset);
        offset += each->columns * each->rows * (matrix ? sizeof(uint16_t) : sizeof(float));
    }
    while (ftell(file) % ALIGNMENT > 0)
        fputc(0, file);
}

/* Four 16-bit floats of either sign, each from 1/64 to 1/32. */
static uint64_t random_weights(void) {
    static uint64_t state = 0x9E3779B97F4A7C15;
    state ^= state << 13;
    state ^= state >> 7;
    state ^= state << 17;
    return (state & 0x83FF83FF83FF83FF) | 0x2400240024002400;
}

static void put_weights(const tensor *each) {
    for (uint64_t column = 0; each->rows == 1 && column < each->columns; column++)
        put_float(1);
    for (uint64_t row = 0; each->rows > 1 && row < each->rows; row++) {
        for (uint64_t column = 0; column < each->columns; column += HEAD_WIDTH) {
            uint64_t weights[HEAD_WIDTH / 4];
            for (size_t index = 0; index < HEAD_WIDTH / 4; index++)
                weights[index] = row < each->zero_rows ? 0 : random_weights();
            fwrite(weights, sizeof weights, 1, file);
        }
    }
}

static void put_model(uint32_t layers, uint32_t width, uint32_t vocabulary) {
    uint32_t heads = width / HEAD_WIDTH, shared_heads = heads % 8 ? heads : heads / 8;
    uint32_t shared_width = shared_heads * HEAD_WIDTH, inner_width = width / 4 * 11;
    add_tensor(-1, "token_embd", width, vocabulary);
    add_tensor(-1, "output_norm", width, 1);
    /* So that it only ever says words, and never ends its text. */
    add_tensor(-1, "output", width, vocabulary)->zero_rows = FIRST_WORD;
    for (int layer = 0; layer < (int)layers; layer++) {
        add_tensor(layer, "attn_norm", width, 1);
        add_tensor(layer, "attn_q", width, width);
        add_tensor(layer, "attn_k", width, shared_width);
        add_tensor(layer, "attn_v", width, shared_width);
        add_tensor(layer, "attn_output", width, width);
        add_tensor(layer, "ffn_norm", width, 1);
        add_tensor(layer, "ffn_gate", width, inner_width);
        add_tensor(layer, "ffn_up", width, inner_width);
        add_tensor(layer, "ffn_down", inner_width, width);
    }

    fputs("GGUF", file);
    put_32(3);
    put_64(tensor_count);
    put_64(11); /* The keys that follow. */
    put_key("general.architecture", VALUE_STRING);
    put_string("llama");
    put_count("llama.context_length", 2048);
    put_count("llama.block_count", layers);
    put_count("llama.embedding_length", width);
    put_count("llama.feed_forward_length", inner_width);
    put_count("llama.attention.head_count", heads);
    put_count("llama.attention.head_count_kv", shared_heads);
    put_key("llama.attention.layer_norm_rms_epsilon", VALUE_FLOAT32);
    put_float(1e-5F);
    put_vocabulary(vocabulary);
    put_tensor_table();
    for (size_t index = 0; index < tensor_count; index++)
        put_weights(&tensors[index]);
}

/* Returns 0 unless it is within the bounds. */
static uint32_t read_count(const char *text, unsigned long least, unsigned long most) {
    char *end;
    unsigned long count = strtoul(text, &end, 10);
    return *end || count < least || count > most ? 0 : (uint32_t)count;
}

int main(int argc, char **argv) {
    uint32_t layers = argc == 5 ? read_count(argv[2], 1, MAX_LAYERS) : 0;
    uint32_t width = layers ? read_count(argv[3], 256, 16384) : 0;
    uint32_t vocabulary = width ? read_count(argv[4], 512, 1000000) : 0;
    if (!vocabulary || width % 256) {
        fputs("Usage: make-model FILE LAYERS WIDTH VOCABULARY\n"
              "The width is a multiple of 256, and the vocabulary at least 512.\n",
              stderr);
        return 2;
    }
    file = fopen(argv[1], "wb");
    if (file)
        put_model(layers, width, vocabulary);
    if (file && !ferror(file) && fclose(file) == 0)
        return 0;
    perror(argv[1]);
    return 1;
}
