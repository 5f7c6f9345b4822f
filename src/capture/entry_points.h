/* Defines the symbols that the program calls, as LAP_ENTRY_PREFIX and each function's name. They
 * are jumps, not C functions: a WebGPU of another version has other parameters, which must reach it
 * as they are. Include this in one file. */
#ifndef LAP_ENTRY_POINTS_H
#define LAP_ENTRY_POINTS_H

#include "capture/binding.h"

/* clang-format off */
#if defined(__x86_64__)
#define LAP_JUMP_TO_TARGET \
    "endbr64; lea lap_targets + 8 * lap_entry_index(%rip), %r10; mov (%r10), %r11\n" \
    "test %r11, %r11; jz lap_bind_and_jump; jmp *%r11\n"
#define LAP_BIND_AND_JUMP \
    "push %rdi; push %rsi; push %rdx; push %rcx; push %r8; push %r9; push %rax\n" \
    "sub $128, %rsp; .irp n, 0, 1, 2, 3, 4, 5, 6, 7\n movaps %xmm\\n, 16 * \\n(%rsp)\n .endr\n" \
    "mov %r10, %rdi; call lap_bind_entry; mov %rax, %r11\n" \
    ".irp n, 0, 1, 2, 3, 4, 5, 6, 7\n movaps 16 * \\n(%rsp), %xmm\\n\n .endr; add $128, %rsp\n" \
    "pop %rax; pop %r9; pop %r8; pop %rcx; pop %rdx; pop %rsi; pop %rdi; jmp *%r11\n"
#elif defined(__aarch64__)
#define LAP_JUMP_TO_TARGET \
    "hint #34; adrp x17, lap_targets; add x17, x17, :lo12:lap_targets\n" \
    "add x17, x17, #8 * lap_entry_index; ldar x16, [x17]; cbz x16, lap_bind_and_jump; br x16\n"
#define LAP_BIND_AND_JUMP \
    "stp x8, x30, [sp, #-208]!; stp x0, x1, [sp, #16]; stp x2, x3, [sp, #32]\n" \
    "stp x4, x5, [sp, #48]; stp x6, x7, [sp, #64]\n" \
    "stp q0, q1, [sp, #80]; stp q2, q3, [sp, #112]\n" \
    "stp q4, q5, [sp, #144]; stp q6, q7, [sp, #176]\n" \
    "mov x0, x17; bl lap_bind_entry; mov x16, x0\n" \
    "ldp q0, q1, [sp, #80]; ldp q2, q3, [sp, #112]\n" \
    "ldp q4, q5, [sp, #144]; ldp q6, q7, [sp, #176]\n" \
    "ldp x0, x1, [sp, #16]; ldp x2, x3, [sp, #32]; ldp x4, x5, [sp, #48]\n" \
    "ldp x6, x7, [sp, #64]; ldp x8, x30, [sp], #208; br x16\n"
#else
#error "gpulap record has entry points for x86-64 and 64-bit Arm only"
#endif

__asm__(".pushsection .text\n"
        ".p2align 4\n"
        "lap_bind_and_jump:\n" LAP_BIND_AND_JUMP
        ".set lap_entry_index, 0\n"
        ".macro lap_encoder_entry symbol\n"
        ".globl \\symbol; .type \\symbol, %function; .p2align 4\n"
        "\\symbol:\n" LAP_JUMP_TO_TARGET
        ".size \\symbol, . - \\symbol\n"
        ".set lap_entry_index, lap_entry_index + 1\n"
        ".endm\n"
        ".popsection\n");

#define LAP_ENTRY(name) \
    __asm__(".pushsection .text; lap_encoder_entry " LAP_ENTRY_PREFIX #name "; .popsection");
LAP_HOOKED_FUNCTIONS(LAP_ENTRY)
/* clang-format on */

#endif
