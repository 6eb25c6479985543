/* Twenty everyday kernels, for comparing what two versions of llc make of the same IR. */

#ifdef __NVPTX__
#define INDEX                                                                                      \
    (__nvvm_read_ptx_sreg_ctaid_x() * __nvvm_read_ptx_sreg_ntid_x() + __nvvm_read_ptx_sreg_tid_x())
#define STRIDE (__nvvm_read_ptx_sreg_nctaid_x() * __nvvm_read_ptx_sreg_ntid_x())
#else
#define INDEX 0
#define STRIDE 1
#endif

void saxpy(float *y, const float *x, float a, int n)
{
    int i = INDEX;
    if (i < n)
        y[i] = a * x[i] + y[i];
}

void vector_add(double *c, const double *a, const double *b, int n)
{
    int i = INDEX;
    if (i < n)
        c[i] = a[i] + b[i];
}

void scale(float *x, float a, int n)
{
    for (int i = INDEX; i < n; i += STRIDE)
        x[i] *= a;
}

void relu(float *y, const float *x, int n)
{
    int i = INDEX;
    if (i < n)
        y[i] = x[i] > 0 ? x[i] : 0;
}

void gather(int *out, const int *table, const int *index, int n)
{
    int i = INDEX;
    if (i < n)
        out[i] = table[index[i]];
}

void stencil(float *out, const float *in, int n)
{
    int i = INDEX;
    if (i > 0 && i < n - 1)
        out[i] = 0.25F * in[i - 1] + 0.5F * in[i] + 0.25F * in[i + 1];
}

void transpose(float *out, const float *in, int rows, int columns)
{
    int i = INDEX;
    if (i < rows * columns)
        out[i % columns * rows + i / columns] = in[i];
}

void row_sum(float *sums, const float *matrix, int columns)
{
    int row = INDEX;
    float sum = 0;
    for (int j = 0; j < columns; j++)
        sum += matrix[row * columns + j];
    sums[row] = sum;
}

void matrix_vector(double *y, const double *a, const double *x, int n)
{
    int row = INDEX;
    double sum = 0;
    for (int j = 0; j < n; j++)
        sum += a[row * n + j] * x[j];
    y[row] = sum;
}

void sparse_row(float *y, const int *starts, const int *columns, const float *values,
                const float *x)
{
    int row = INDEX;
    float sum = 0;
    for (int j = starts[row]; j < starts[row + 1]; j++)
        sum += values[j] * x[columns[j]];
    y[row] = sum;
}

void polynomial(float *y, const float *x)
{
    int i = INDEX;
    float t = x[i];
    y[i] = (((0.04F * t + 0.16F) * t + 0.5F) * t + 1) * t + 1;
}

void complex_product(float *c, const float *a, const float *b)
{
    int i = 2 * INDEX;
    float real = a[i] * b[i] - a[i + 1] * b[i + 1], imaginary = a[i] * b[i + 1] + a[i + 1] * b[i];
    c[i] = real;
    c[i + 1] = imaginary;
}

void grey(unsigned char *out, const unsigned char *rgb)
{
    int i = INDEX;
    out[i] = (unsigned char)((77 * rgb[3 * i] + 150 * rgb[3 * i + 1] + 29 * rgb[3 * i + 2]) >> 8);
}

void hash(unsigned *x)
{
    int i = INDEX;
    unsigned h = x[i];
    h = (h ^ h >> 16) * 0x45D9F3BU;
    h = (h ^ h >> 16) * 0x45D9F3BU;
    x[i] = h ^ h >> 16;
}

void dequantize(float *out, const short *in, float step, float zero)
{
    int i = INDEX;
    out[i] = ((float)in[i] - zero) * step;
}

void clamp(int *x, int low, int high)
{
    int i = INDEX;
    x[i] = x[i] < low ? low : x[i] > high ? high : x[i];
}

void search(int *places, const int *sorted, const int *keys, int n)
{
    int i = INDEX, low = 0, high = n;
    while (low < high) {
        int middle = (low + high) / 2;
        if (sorted[middle] < keys[i])
            low = middle + 1;
        else
            high = middle;
    }
    places[i] = low;
}

void mandelbrot(int *counts, const float *real, const float *imaginary, int limit)
{
    int i = INDEX, count = 0;
    for (float x = 0, y = 0; count < limit && x * x + y * y < 4; count++) {
        float next = x * x - y * y + real[i];
        y = 2 * x * y + imaginary[i];
        x = next;
    }
    counts[i] = count;
}

void momentum(float *weights, float *velocity, const float *gradient, float rate, float decay)
{
    int i = INDEX;
    velocity[i] = decay * velocity[i] + gradient[i];
    weights[i] -= rate * velocity[i];
}

void distance(double *out, const double *points, double x, double y, double z)
{
    int i = INDEX;
    double dx = points[3 * i] - x, dy = points[3 * i + 1] - y, dz = points[3 * i + 2] - z;
    out[i] = __builtin_sqrt(dx * dx + dy * dy + dz * dz);
}
