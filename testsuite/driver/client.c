/* A program on the CUDA driver API, for scripts/driver.sh: client KERNELS.ptx SCENE */
#include "api.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define EXPECT(value, wanted) expect((long long)(value), wanted, #value, __LINE__)
#define OK(call) EXPECT(call, 0)
#define FAILS(call, error) EXPECT(call, CUDA_ERROR_##error)
#define HEADER(version, target) ".version " version "\n.target " target "\n.address_size 64\n"

enum { WORDS = 32, BYTES = WORDS * 4 };

struct scene {
    const char *path;
    CUcontext context;
    CUmodule module;
};

static void expect(long long value, long long wanted, const char *text, int line)
{
    if (value == wanted)
        return;
    fprintf(stderr, "client.c:%d: %s is %lld, not %lld\n", line, text, value, wanted);
    exit(3);
}

static void *pointer_to(uint64_t address)
{
    return (void *)(uintptr_t)address; /* NOLINT(performance-no-int-to-ptr) */
}

static CUfunction kernel_of(CUmodule module, const char *name)
{
    CUfunction function;
    OK(cuModuleGetFunction(&function, module, name));
    return function;
}

static CUdeviceptr words_of(unsigned value)
{
    CUdeviceptr words;
    OK(cuMemAlloc_v2(&words, BYTES));
    OK(cuMemsetD32_v2(words, value, WORDS));
    return words;
}

static unsigned word_at(CUdeviceptr words, size_t index)
{
    unsigned word;
    OK(cuMemcpyDtoH_v2(&word, words + index * sizeof word, sizeof word));
    return word;
}

static CUresult launch(CUfunction kernel, unsigned threads, CUstream stream, CUdeviceptr words,
                       unsigned amount)
{
    return cuLaunchKernel(kernel, 1, 1, 1, threads, 1, 1, 0, stream, (void *[]){&words, &amount},
                          NULL);
}

static void contexts(const struct scene *scene)
{
    CUcontext second, current;
    OK(cuCtxCreate_v4(&second, NULL, 0, 0));
    CUdeviceptr words = words_of(0);
    OK(cuCtxDestroy_v2(second));
    OK(cuCtxGetCurrent(&current));
    EXPECT(current == scene->context, 1);
    FAILS(cuMemFree_v2(words), INVALID_VALUE);
    FAILS(cuCtxSetCurrent(second), INVALID_CONTEXT);
    FAILS(cuCtxDestroy_v2(scene->context), INVALID_CONTEXT);
}

static void lookups(const struct scene *scene)
{
    void *function;
    const char *name;
    CUdriverProcAddressQueryResult status;
    (void)scene;
    OK(cuGetProcAddress_v2("cuMemAlloc", &function, 12000, 0, &status));
    EXPECT((uintptr_t)function == (uintptr_t)cuMemAlloc_v2, 1);
    OK(cuGetProcAddress_v2("cuLaunchKernelEx", &function, 11000, 0, &status));
    EXPECT(status, CU_GET_PROC_ADDRESS_VERSION_NOT_SUFFICIENT);
    OK(cuGetProcAddress_v2("cuNothing", &function, 12000, 0, &status));
    EXPECT(status == CU_GET_PROC_ADDRESS_SYMBOL_NOT_FOUND && !function, 1);
    OK(cuGetErrorName(CUDA_ERROR_INVALID_PTX, &name));
    EXPECT(strcmp(name, "CUDA_ERROR_INVALID_PTX"), 0);
    FAILS(cuGetErrorName(12345, &name), INVALID_VALUE);
    FAILS(cuGetExportTable(&(const void *){0}, (const void *)"another's table."), NOT_SUPPORTED);
    FAILS(cuTexObjectDestroy(1), NOT_SUPPORTED);
}

static void copies(const struct scene *scene)
{
    CUdeviceptr words = words_of(0), other = words_of(9);
    unsigned host[WORDS + 1] = {0};
    (void)scene;
    OK(cuMemsetD2D16_v2(words + 4, 16, 7, 2, 4));
    CUDA_MEMCPY3D box = {.srcMemoryType = CU_MEMORYTYPE_DEVICE,
                         .srcDevice = words,
                         .srcXInBytes = 4,
                         .srcY = 1,
                         .srcPitch = 16,
                         .srcHeight = 4,
                         .dstMemoryType = CU_MEMORYTYPE_HOST,
                         .dstHost = host,
                         .dstPitch = 8,
                         .dstHeight = 2,
                         .WidthInBytes = 8,
                         .Height = 2,
                         .Depth = 2};
    OK(cuMemcpy3D_v2(&box));
    EXPECT(memcmp(host, (unsigned[]){0x70007, 0, 0x70007, 0, 0, 0, 0, 0}, 32), 0);
    OK(cuMemcpy(words, other, 4));
    OK(cuMemcpy((uintptr_t)host, words, 8));
    EXPECT(host[0] == 9 && host[1] == 0x70007, 1);
    FAILS(cuMemcpyHtoD_v2(words, host, sizeof host), INVALID_VALUE);
    FAILS(cuMemsetD32_v2(words + 2, 0, 1), INVALID_VALUE);
    FAILS(cuMemFree_v2(words + 4), INVALID_VALUE);
    OK(cuMemFree_v2(words));
    FAILS(cuMemFree_v2(words), INVALID_VALUE);
    FAILS(cuMemcpy((uintptr_t)host, words, 4), INVALID_VALUE);
    FAILS(cuMemAlloc_v2(&words, 0), INVALID_VALUE);
    FAILS(cuMemAlloc_v2(&words, SIZE_MAX), OUT_OF_MEMORY);
}

static void host_memory(const struct scene *scene)
{
    unsigned own[WORDS] = {0}, type;
    void *pinned;
    CUdeviceptr managed;
    OK(cuMemAllocHost_v2(&pinned, BYTES));
    OK(cuMemAllocManaged(&managed, BYTES, CU_MEM_ATTACH_GLOBAL));
    OK(cuMemHostRegister_v2(own, BYTES, 0));
    FAILS(cuMemHostRegister_v2(own + 1, 4, 0), HOST_MEMORY_ALREADY_REGISTERED);
    unsigned *kinds[] = {pinned, pointer_to(managed), own};
    for (size_t i = 0; i < 3; i++) {
        kinds[i][1] = 40;
        OK(launch(kernel_of(scene->module, "add"), 2, NULL, (uintptr_t)kinds[i], 2));
        OK(cuCtxSynchronize());
        EXPECT(kinds[i][1], 42);
    }
    OK(cuPointerGetAttribute(&type, CU_POINTER_ATTRIBUTE_MEMORY_TYPE, (uintptr_t)pinned));
    EXPECT(type, CU_MEMORYTYPE_HOST);
    FAILS(cuMemFree_v2((uintptr_t)pinned), INVALID_VALUE);
    OK(cuMemFreeHost(pinned));
    OK(cuMemFree_v2(managed));
    OK(cuMemHostUnregister(own));
}

static void modules(const struct scene *scene)
{
    CUmodule module;
    CUdeviceptr words = words_of(1), bias;
    int target;
    OK(cuModuleLoad(&module, scene->path));
    CUfunction add = kernel_of(module, "add");
    OK(cuFuncGetAttribute(&target, CU_FUNC_ATTRIBUTE_PTX_VERSION, add));
    EXPECT(target, 90);
    OK(cuModuleGetGlobal_v2(&bias, NULL, module, "bias"));
    OK(cuMemsetD32_v2(bias, 100, 1));
    OK(launch(add, WORDS, NULL, words, 10));
    EXPECT(word_at(words, WORDS - 1), 111);
    FAILS(cuModuleGetFunction(&(CUfunction){0}, module, "absent"), NOT_FOUND);
    OK(cuModuleUnload(module));
    FAILS(launch(add, WORDS, NULL, words, 10), INVALID_HANDLE);
    FAILS(cuModuleLoad(&module, "absent.ptx"), FILE_NOT_FOUND);
}

static void linking(const struct scene *scene)
{
    char callee[] =
        HEADER("3.1", "sm_30") ".visible .func (.reg .u32 %r) seven() { mov.u32 %r, 7; ret; }";
    char caller[] =
        HEADER("7.0", "sm_80") ".extern .func (.reg .u32 %r) seven();\n"
                               ".visible .entry k(.param .u64 p) { .reg .u32 %r; .reg .u64 %a;\n"
                               "ld.param.u64 %a, [p]; call (%r), seven; st.u32 [%a], %r; ret; }";
    CUlinkState link;
    CUmodule module;
    CUdeviceptr words = words_of(0);
    void *image;
    size_t size;
    (void)scene;
    OK(cuLinkCreate_v2(0, NULL, NULL, &link));
    OK(cuLinkAddData_v2(link, CU_JIT_INPUT_PTX, caller, sizeof caller, NULL, 0, NULL, NULL));
    OK(cuLinkAddData_v2(link, CU_JIT_INPUT_PTX, callee, strlen(callee), "callee", 0, NULL, NULL));
    OK(cuLinkComplete(link, &image, &size));
    char kept[1024];
    EXPECT(size <= sizeof kept, 1);
    memcpy(kept, image, size);
    OK(cuLinkDestroy(link));
    OK(cuModuleLoadData(&module, kept));
    OK(launch(kernel_of(module, "k"), 1, NULL, words, 0));
    EXPECT(word_at(words, 0), 7);
}

static void launches(const struct scene *scene)
{
    CUfunction add = kernel_of(scene->module, "add");
    struct {
        CUdeviceptr words;
        unsigned amount;
    } packed = {words_of(1), 5};
    size_t unrounded = 12;
    void *extra[] = {CU_LAUNCH_PARAM_BUFFER_POINTER, &packed, CU_LAUNCH_PARAM_BUFFER_SIZE,
                     &unrounded, NULL};
    OK(cuLaunchKernel(add, 1, 1, 1, WORDS, 1, 1, 0, NULL, NULL, extra));
    FAILS(cuLaunchKernel(add, 1, 1, 1, WORDS, 1, 1, 60000, NULL, NULL, extra), INVALID_VALUE);
    OK(cuFuncSetAttribute(add, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, 60000));
    OK(cuLaunchKernel(add, 1, 1, 1, WORDS, 1, 1, 60000, NULL, NULL, extra));
    unrounded = 8;
    FAILS(cuLaunchKernel(add, 1, 1, 1, WORDS, 1, 1, 0, NULL, NULL, extra), INVALID_VALUE);
    FAILS(launch(add, 0, NULL, packed.words, 1), INVALID_VALUE);
    FAILS(launch(add, 1025, NULL, packed.words, 1), INVALID_VALUE);
    EXPECT(word_at(packed.words, 3), 11);
}

static void clusters(const struct scene *scene)
{
    CUdeviceptr words = words_of(9);
    CUlaunchAttribute cluster = {.id = CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION,
                                 .value.clusterDim = {4, 1, 1}};
    CUlaunchConfig config = {8, 1, 1, 1, 1, 1, 0, NULL, &cluster, 1};
    OK(cuLaunchKernelEx(&config, kernel_of(scene->module, "ranks"), (void *[]){&words}, NULL));
    EXPECT(word_at(words, 6), 2);
    config.gridDimX = 6;
    FAILS(cuLaunchKernelEx(&config, kernel_of(scene->module, "ranks"), (void *[]){&words}, NULL),
          INVALID_CLUSTER_SIZE);
}

static void cooperation(const struct scene *scene)
{
    CUfunction meet = kernel_of(scene->module, "meet");
    int each, multiprocessors;
    OK(cuOccupancyMaxActiveBlocksPerMultiprocessor(&each, meet, 256, 0));
    EXPECT(each, 8);
    OK(cuDeviceGetAttribute(&multiprocessors, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, 0));
    OK(cuOccupancyMaxActiveBlocksPerMultiprocessor(&each, meet, 1, 0));
    unsigned most = (unsigned)(each * multiprocessors);
    OK(cuLaunchCooperativeKernel(meet, most, 1, 1, 1, 1, 1, 0, NULL, NULL));
    OK(cuCtxSynchronize());
    FAILS(cuLaunchCooperativeKernel(meet, most + 1, 1, 1, 1, 1, 1, 0, NULL, NULL),
          COOPERATIVE_LAUNCH_TOO_LARGE);
}

static void tensor_maps(const struct scene *scene)
{
    CUdeviceptr words = words_of(0);
    CUtensorMap map;
    const uint64_t sizes[] = {8, 4}, strides[] = {32};
    const uint32_t box[] = {4, 2}, narrow[] = {3, 2}, steps[] = {1, 1};
    FAILS(cuTensorMapEncodeTiled(&map, CU_TENSOR_MAP_DATA_TYPE_UINT32, 2, pointer_to(words), sizes,
                                 strides, narrow, steps, 0, 0, 0, 0),
          INVALID_VALUE);
    OK(cuTensorMapEncodeTiled(&map, CU_TENSOR_MAP_DATA_TYPE_UINT32, 2, pointer_to(words), sizes,
                              strides, box, steps, 0, 0, 0, 0));
    OK(cuLaunchKernel(kernel_of(scene->module, "store_box"), 1, 1, 1, 1, 1, 1, 0, NULL,
                      (void *[]){&map}, NULL));
    EXPECT(word_at(words, 11), 0);
    EXPECT(word_at(words, 12), 1);
    EXPECT(word_at(words, 23), 8);
}

static void count_call(void *calls)
{
    ++*(int *)calls;
}

static void streams(const struct scene *scene)
{
    CUstream stream;
    CUevent start, end, untimed;
    float time = -1;
    int calls = 0;
    OK(cuStreamCreate(&stream, 0));
    OK(cuEventCreate(&start, 0));
    OK(cuEventCreate(&end, 0));
    OK(cuEventCreate(&untimed, CU_EVENT_DISABLE_TIMING));
    OK(cuEventRecord(start, stream));
    FAILS(cuEventElapsedTime_v2(&time, start, end), INVALID_HANDLE);
    OK(launch(kernel_of(scene->module, "add"), WORDS, stream, words_of(0), 1));
    OK(cuLaunchHostFunc(stream, count_call, &calls));
    OK(cuEventRecord(end, stream));
    OK(cuEventRecord(untimed, stream));
    OK(cuStreamSynchronize(stream));
    OK(cuEventElapsedTime_v2(&time, start, end));
    EXPECT(calls == 1 && time > 0, 1);
    FAILS(cuEventElapsedTime_v2(&time, start, untimed), INVALID_HANDLE);
    OK(cuStreamDestroy_v2(stream));
    FAILS(cuStreamSynchronize(stream), INVALID_HANDLE);
}

static void graphs(const struct scene *scene)
{
    CUdeviceptr words = words_of(0);
    unsigned amount = 1, host = 0;
    CUDA_KERNEL_NODE_PARAMS add = {kernel_of(scene->module, "add"),
                                   1,
                                   1,
                                   1,
                                   1,
                                   1,
                                   1,
                                   .kernelParams = (void *[]){&words, &amount}};
    CUDA_MEMCPY3D back = {.srcMemoryType = CU_MEMORYTYPE_DEVICE,
                          .srcDevice = words,
                          .dstMemoryType = CU_MEMORYTYPE_HOST,
                          .dstHost = &host,
                          .WidthInBytes = 4,
                          .Height = 1,
                          .Depth = 1};
    CUgraph graph;
    CUgraphNode kernel, copy;
    CUgraphExec instance;
    OK(cuGraphCreate(&graph, 0));
    OK(cuGraphAddMemcpyNode(&copy, graph, NULL, 0, &back, scene->context));
    OK(cuGraphAddKernelNode_v2(&kernel, graph, NULL, 0, &add));
    OK(cuGraphAddDependencies_v2(graph, &kernel, &copy, NULL, 1));
    amount = 10;
    OK(cuGraphInstantiateWithFlags(&instance, graph, 0));
    OK(cuGraphLaunch(instance, NULL));
    EXPECT(host, 1);
    OK(cuGraphExecKernelNodeSetParams_v2(instance, kernel, &add));
    FAILS(cuGraphExecKernelNodeSetParams_v2(instance, copy, &add), INVALID_VALUE);
    OK(cuGraphAddDependencies_v2(graph, &copy, &kernel, NULL, 1));
    FAILS(cuGraphInstantiateWithFlags(&(CUgraphExec){0}, graph, 0), INVALID_VALUE);
    OK(cuGraphDestroy(graph));
    OK(cuGraphLaunch(instance, NULL));
    EXPECT(host, 11);
    OK(cuGraphExecDestroy(instance));

    add.gridDimX = 0;
    OK(cuGraphCreate(&graph, 0));
    OK(cuGraphAddKernelNode_v2(&kernel, graph, NULL, 0, &add));
    OK(cuGraphInstantiateWithFlags(&instance, graph, 0));
    FAILS(cuGraphLaunch(instance, NULL), INVALID_VALUE);
    add.gridDimX = 1;
    OK(cuGraphExecKernelNodeSetParams_v2(instance, kernel, &add));
    OK(cuGraphLaunch(instance, NULL));
    EXPECT(word_at(words, 0), 21);
}

static void capture(const struct scene *scene)
{
    CUfunction add = kernel_of(scene->module, "add");
    CUdeviceptr words = words_of(0);
    CUstream first, second;
    CUevent event;
    CUgraph graph;
    CUgraphExec instance;
    OK(cuStreamCreate(&first, 0));
    OK(cuStreamCreate(&second, 0));
    OK(cuEventCreate(&event, 0));
    for (int joins = 0; joins < 2; joins++) {
        OK(cuStreamBeginCapture_v2(first, 0));
        OK(launch(add, 1, first, words, 1));
        OK(cuEventRecord(event, first));
        OK(cuStreamWaitEvent(second, event, 0));
        OK(launch(add, 1, second, words, 10));
        OK(cuEventRecord(event, second));
        if (joins)
            OK(cuStreamWaitEvent(first, event, 0));
        EXPECT(cuStreamEndCapture(first, &graph), joins ? 0 : CUDA_ERROR_STREAM_CAPTURE_UNJOINED);
    }
    EXPECT(word_at(words, 0), 0);
    OK(cuGraphInstantiateWithFlags(&instance, graph, 0));
    OK(cuGraphLaunch(instance, first));
    OK(cuGraphLaunch(instance, first));
    EXPECT(word_at(words, 0), 22);
}

static void *work_alone(void *argument)
{
    const struct scene *scene = argument;
    FAILS(cuCtxSynchronize(), INVALID_CONTEXT);
    OK(cuCtxSetCurrent(scene->context));
    for (unsigned i = 0; i < 20; i++) {
        CUdeviceptr words = words_of(i);
        OK(launch(kernel_of(scene->module, "add"), WORDS, NULL, words, 3));
        EXPECT(word_at(words, i), i + 3);
        OK(cuMemFree_v2(words));
    }
    modules(scene);
    return NULL;
}

static void threads(const struct scene *scene)
{
    pthread_t workers[4];
    for (size_t i = 0; i < 4; i++)
        OK(pthread_create(&workers[i], NULL, work_alone, (void *)scene));
    for (size_t i = 0; i < 4; i++)
        OK(pthread_join(workers[i], NULL));
}

static void correct(const struct scene *scene)
{
    void (*const parts[])(const struct scene *) = {
        contexts, lookups,     copies,      host_memory, modules, linking, launches,
        clusters, cooperation, tensor_maps, streams,     graphs,  capture, threads};
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++)
        parts[i](scene);
    OK(cuLaunchKernel(kernel_of(scene->module, "greet"), 1, 1, 1, 1, 1, 1, 0, NULL, NULL, NULL));
}

static void race(const struct scene *scene)
{
    for (int i = 0; i < 3; i++) {
        CUmodule module;
        OK(cuModuleLoad(&module, scene->path));
        OK(launch(kernel_of(module, "race"), 64, NULL, words_of(0), 0));
    }
    OK(cuCtxSynchronize());
}

/* The second word is unset, and stays so through a copy over set memory. */
static void unset(const struct scene *scene)
{
    CUdeviceptr fresh, words = words_of(0);
    OK(cuMemAlloc_v2(&fresh, BYTES));
    OK(cuMemcpyHtoD_v2(fresh, &(unsigned){1}, 4));
    OK(cuMemcpy(words, fresh, 8));
    OK(launch(kernel_of(scene->module, "add"), 3, NULL, words, 1));
}

static void overrun(const struct scene *scene)
{
    CUcontext fresh;
    OK(launch(kernel_of(scene->module, "add"), WORDS + 1, NULL, words_of(0), 1));
    FAILS(cuCtxSynchronize(), ILLEGAL_ADDRESS);
    FAILS(cuMemAlloc_v2(&(CUdeviceptr){0}, 4), ILLEGAL_ADDRESS);
    OK(cuCtxCreate_v4(&fresh, NULL, 0, 0));
    EXPECT(word_at(words_of(5), 0), 5);
}

static void invalid(const struct scene *scene)
{
    CUmodule module;
    char log[300];
    CUjit_option names[] = {CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
    void *values[] = {log, pointer_to(sizeof log)};
    (void)scene;
    FAILS(cuModuleLoadDataEx(&module, HEADER("8.0", "sm_80") ".entry k() { mov.u32 %r, 0; }", 2,
                             names, values),
          INVALID_PTX);
    EXPECT(strstr(log, "<module 1, k>:4:") && (uintptr_t)values[1] == strlen(log), 1);
    FAILS(cuModuleLoadData(&module, HEADER("99.0", "sm_80")), UNSUPPORTED_PTX_VERSION);
}

static void machine_code(const struct scene *scene)
{
    CUmodule module;
    (void)scene;
    FAILS(cuModuleLoadData(&module, "\177ELF\2\1\1"), NO_BINARY_FOR_GPU);
    FAILS(cuModuleLoadData(&module, "\x50\xed\x55\xba\1"), NO_BINARY_FOR_GPU);
}

static void runtime(const struct scene *scene)
{
    const char *uuid = "\x6b\xd5\xfb\x6c\x5b\xf4\xe7\x4a\x89\x87\xd9\x39\x12\xfd\x9d\xf9";
    (void)scene;
    FAILS(cuGetExportTable(&(const void *){0}, (const void *)uuid), NOT_SUPPORTED);
}

static void start(struct scene *scene)
{
    int device, major, minor;
    FAILS(cuDeviceGet(&device, 0), NOT_INITIALIZED);
    FAILS(cuInit(1), INVALID_VALUE);
    OK(cuInit(0));
    FAILS(cuDeviceGet(&device, 1), INVALID_DEVICE);
    OK(cuDeviceGet(&device, 0));
    OK(cuDeviceGetAttribute(&major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, device));
    OK(cuDeviceGetAttribute(&minor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, device));
    printf("GPU %d.%d\n", major, minor);
    FAILS(cuModuleLoad(&scene->module, scene->path), INVALID_CONTEXT);
    OK(cuDevicePrimaryCtxRetain(&scene->context, device));
    OK(cuCtxSetCurrent(scene->context));
    OK(cuModuleLoad(&scene->module, scene->path));
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*play)(const struct scene *scene);
    } scenes[] = {{"correct", correct}, {"race", race},       {"unset", unset},
                  {"overrun", overrun}, {"invalid", invalid}, {"machine-code", machine_code},
                  {"runtime", runtime}};
    for (size_t i = 0; argc == 3 && i < sizeof scenes / sizeof *scenes; i++) {
        if (strcmp(argv[2], scenes[i].name) != 0)
            continue;
        struct scene scene = {.path = argv[1]};
        start(&scene);
        scenes[i].play(&scene);
        OK(cuDevicePrimaryCtxRelease_v2(0));
        FAILS(cuDevicePrimaryCtxRelease_v2(0), INVALID_CONTEXT);
        puts("done");
        return 0;
    }
    return 4;
}
