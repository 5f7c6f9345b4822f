/* Makes hooks from the lists in work_commands.h and state_commands.h. */
#ifndef LAP_VULKAN_UNTYPED_HOOKS_H
#define LAP_VULKAN_UNTYPED_HOOKS_H

#include <stdint.h>

typedef uint32_t U32;
typedef int32_t I32;
typedef uint64_t U64;
typedef const void *PTR;

/* Gives each type its letter: WITH_LETTERS(F, U32, PTR) is F(U32, a), F(PTR, b). */
/* clang-format off */
#define WITH_1(F, A) F(A, a)
#define WITH_2(F, A, B) WITH_1(F, A), F(B, b)
#define WITH_3(F, A, B, C) WITH_2(F, A, B), F(C, c)
#define WITH_4(F, A, B, C, D) WITH_3(F, A, B, C), F(D, d)
#define WITH_5(F, A, B, C, D, E) WITH_4(F, A, B, C, D), F(E, e)
#define WITH_6(F, A, B, C, D, E, G) WITH_5(F, A, B, C, D, E), F(G, f)
#define WITH_7(F, A, B, C, D, E, G, H) WITH_6(F, A, B, C, D, E, G), F(H, g)
#define WITH_8(F, A, B, C, D, E, G, H, I) WITH_7(F, A, B, C, D, E, G, H), F(I, h)
#define WITH_14(F, A, B, C, D, E, G, H, I, J, K, L, M, N, O) \
    WITH_8(F, A, B, C, D, E, G, H, I), F(J, i), F(K, j), F(L, k), F(M, l), F(N, m), F(O, n)
#define FIFTEENTH(A, B, C, D, E, F, G, H, I, J, K, L, M, N, chosen, ...) chosen
#define WITH_LETTERS(F, ...) \
    FIFTEENTH(__VA_ARGS__, WITH_14, , , , , , WITH_8, WITH_7, WITH_6, WITH_5, WITH_4, WITH_3, \
              WITH_2, WITH_1, )(F, __VA_ARGS__)
/* clang-format on */
#define PARAMETER(type, letter) type letter
#define ARGUMENT(type, letter) letter

/* Those after the command buffer. */
#define LAP_VK_PARAMETERS(...) WITH_LETTERS(PARAMETER, __VA_ARGS__)

/* Calls the next layer, in a hook that has `device` and `commands`. */
#define LAP_VK_PASS_ON(name, ...)                                                                  \
    ((void (*)(VkCommandBuffer, __VA_ARGS__))device->next.untyped.name)(                           \
        commands, WITH_LETTERS(ARGUMENT, __VA_ARGS__))

#define LAP_VK_LIST_HOOK(name, ...) LAP_VK_NEW_HOOK(name),

#endif
