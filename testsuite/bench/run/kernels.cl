/* kernels.ptx, for Oclgrind. */
kernel void saxpy(float a, global const float *x, global float *y)
{
    size_t i = get_global_id(0);
    y[i] = a * x[i] + y[i];
}

kernel void matmul(global const float *a, global const float *b, global float *c, int n)
{
    local float rows[16][16], columns[16][16];
    int x = get_local_id(0), y = get_local_id(1), column = get_global_id(0), row = get_global_id(1);
    float sum = 0;
    for (int k = 0; k < n; k += 16) {
        rows[y][x] = a[row * n + k + x];
        columns[y][x] = b[(k + y) * n + column];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int i = 0; i < 16; i++)
            sum += rows[y][i] * columns[i][x];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    c[row * n + column] = sum;
}

kernel void reduce(global const int *input, global int *sums)
{
    local int part[256];
    int t = get_local_id(0);
    part[t] = input[get_global_id(0)];
    for (int step = 128; step; step /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (t < step)
            part[t] += part[t + step];
    }
    if (t == 0)
        sums[get_group_id(0)] = part[0];
}
