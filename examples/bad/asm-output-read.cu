// "=r" tells the compiler that the old sum is not needed. It should be "+r".
__device__ int accumulate(int sum, int x)
{
    asm("add.s32 %0, %0, %1;" : "=r"(sum) : "r"(x));
    return sum;
}
