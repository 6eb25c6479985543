/* One source for a hot loop, compiled for each width of vector and chosen at run time:
 *
 *     VECTORIZED(add_words, (struct lanes *d, const struct lanes *a), (d, a))
 *     {
 *         EACH_LANE (i)
 *             d->lane[i] += a->lane[i];
 *     }
 *
 * BEST(add_words) is then the function for this processor. target_clones would do, but needs
 * indirect functions, which musl and macOS lack. Every AArch64 has its vectors. */
#ifndef PTXKIT_SEM_VECTORIZE_H
#define PTXKIT_SEM_VECTORIZE_H

#define ALWAYS_INLINE inline __attribute__((always_inline))

/* NOLINTBEGIN(bugprone-macro-parentheses): parameter lists bring their own */
#define VARIANT(name, suffix, attributes, parameters, arguments)                                   \
    static attributes void name##suffix parameters                                                 \
    {                                                                                              \
        name arguments;                                                                            \
    }

#if defined(__x86_64__) && defined(__OPTIMIZE__) && !defined(__SANITIZE_ADDRESS__)
#define FOR_AVX2 __attribute__((target("avx2,fma,bmi,bmi2,popcnt")))
#define FOR_AVX512                                                                                 \
    __attribute__((target("avx512f,avx512vl,avx512bw,avx512dq,avx2,fma,bmi,bmi2,popcnt")))
#define VECTORIZED(name, parameters, arguments)                                                    \
    static ALWAYS_INLINE void name parameters;                                                     \
    VARIANT(name, _plain, , parameters, arguments)                                                 \
    VARIANT(name, _avx2, FOR_AVX2, parameters, arguments)                                          \
    VARIANT(name, _avx512, FOR_AVX512, parameters, arguments)                                      \
    static ALWAYS_INLINE void name parameters
#define HAS_AVX2                                                                                   \
    (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&                            \
     __builtin_cpu_supports("bmi2"))
#define HAS_AVX512                                                                                 \
    (__builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512bw") &&                   \
     __builtin_cpu_supports("avx512dq"))
#define BEST(name) (HAS_AVX512 ? name##_avx512 : HAS_AVX2 ? name##_avx2 : name##_plain)
#else
#define VECTORIZED(name, parameters, arguments) static void name parameters
#define BEST(name) (name)
#endif
/* NOLINTEND(bugprone-macro-parentheses) */

#endif
