/* As much of the CUDA driver API as the client uses, apart from the stand-in's own declarations.
 * With -DWITH_CUDA_HEADER the client is built against NVIDIA's header instead. */
#ifndef PTXKIT_TESTSUITE_DRIVER_API_H
#define PTXKIT_TESTSUITE_DRIVER_API_H

#include <stddef.h>
#include <stdint.h>

#ifdef WITH_CUDA_HEADER
#include <cuda.h>
#else

typedef int CUresult, CUmemorytype, CUjit_option, CUdriverProcAddressQueryResult;
typedef unsigned long long CUdeviceptr;
typedef struct opaque *CUcontext, *CUmodule, *CUfunction, *CUlinkState, *CUstream, *CUevent,
    *CUgraph, *CUgraphNode, *CUgraphExec;

typedef struct {
    size_t srcXInBytes, srcY, srcZ, srcLOD;
    CUmemorytype srcMemoryType;
    const void *srcHost;
    CUdeviceptr srcDevice;
    void *srcArray, *reserved0;
    size_t srcPitch, srcHeight, dstXInBytes, dstY, dstZ, dstLOD;
    CUmemorytype dstMemoryType;
    void *dstHost;
    CUdeviceptr dstDevice;
    void *dstArray, *reserved1;
    size_t dstPitch, dstHeight, WidthInBytes, Height, Depth;
} CUDA_MEMCPY3D;

typedef struct {
    CUfunction func;
    unsigned gridDimX, gridDimY, gridDimZ, blockDimX, blockDimY, blockDimZ, sharedMemBytes;
    void **kernelParams, **extra, *kern, *ctx;
} CUDA_KERNEL_NODE_PARAMS;

typedef struct {
    int id;
    union {
        uint64_t pad[8];
        struct {
            unsigned x, y, z;
        } clusterDim;
    } value;
} CUlaunchAttribute;

typedef struct {
    unsigned gridDimX, gridDimY, gridDimZ, blockDimX, blockDimY, blockDimZ, sharedMemBytes;
    CUstream hStream;
    CUlaunchAttribute *attrs;
    unsigned numAttrs;
} CUlaunchConfig;

typedef struct {
    _Alignas(64) uint64_t opaque[16];
} CUtensorMap;

enum {
    CUDA_ERROR_INVALID_VALUE = 1,
    CUDA_ERROR_OUT_OF_MEMORY = 2,
    CUDA_ERROR_NOT_INITIALIZED = 3,
    CUDA_ERROR_INVALID_DEVICE = 101,
    CUDA_ERROR_INVALID_CONTEXT = 201,
    CUDA_ERROR_NO_BINARY_FOR_GPU = 209,
    CUDA_ERROR_INVALID_PTX = 218,
    CUDA_ERROR_UNSUPPORTED_PTX_VERSION = 222,
    CUDA_ERROR_FILE_NOT_FOUND = 301,
    CUDA_ERROR_INVALID_HANDLE = 400,
    CUDA_ERROR_NOT_FOUND = 500,
    CUDA_ERROR_ILLEGAL_ADDRESS = 700,
    CUDA_ERROR_HOST_MEMORY_ALREADY_REGISTERED = 712,
    CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE = 720,
    CUDA_ERROR_NOT_SUPPORTED = 801,
    CUDA_ERROR_STREAM_CAPTURE_UNJOINED = 904,
    CUDA_ERROR_INVALID_CLUSTER_SIZE = 912,

    CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT = 16,
    CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR = 75,
    CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR = 76,
    CU_FUNC_ATTRIBUTE_PTX_VERSION = 5,
    CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES = 8,
    CU_JIT_ERROR_LOG_BUFFER = 5,
    CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES = 6,
    CU_JIT_INPUT_PTX = 1,
    CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION = 4,
    CU_MEMORYTYPE_HOST = 1,
    CU_MEMORYTYPE_DEVICE = 2,
    CU_MEM_ATTACH_GLOBAL = 1,
    CU_POINTER_ATTRIBUTE_MEMORY_TYPE = 2,
    CU_EVENT_DISABLE_TIMING = 2,
    CU_TENSOR_MAP_DATA_TYPE_UINT32 = 2,
    CU_GET_PROC_ADDRESS_SYMBOL_NOT_FOUND = 1,
    CU_GET_PROC_ADDRESS_VERSION_NOT_SUFFICIENT = 2,
};

#define CU_LAUNCH_PARAM_BUFFER_POINTER ((void *)1)
#define CU_LAUNCH_PARAM_BUFFER_SIZE ((void *)2)

CUresult cuInit(unsigned), cuGetErrorName(CUresult, const char **),
    cuGetExportTable(const void **, const void *),
    cuGetProcAddress_v2(const char *, void **, int, uint64_t, CUdriverProcAddressQueryResult *),
    cuDeviceGet(int *, int), cuDeviceGetAttribute(int *, int, int),
    cuTexObjectDestroy(unsigned long long);

CUresult cuDevicePrimaryCtxRetain(CUcontext *, int), cuDevicePrimaryCtxRelease_v2(int),
    cuCtxCreate_v4(CUcontext *, void *, unsigned, int), cuCtxDestroy_v2(CUcontext),
    cuCtxSetCurrent(CUcontext), cuCtxGetCurrent(CUcontext *), cuCtxSynchronize(void);

CUresult cuMemAlloc_v2(CUdeviceptr *, size_t), cuMemFree_v2(CUdeviceptr),
    cuMemAllocHost_v2(void **, size_t), cuMemFreeHost(void *),
    cuMemAllocManaged(CUdeviceptr *, size_t, unsigned),
    cuMemHostRegister_v2(void *, size_t, unsigned), cuMemHostUnregister(void *),
    cuPointerGetAttribute(void *, int, CUdeviceptr), cuMemcpy(CUdeviceptr, CUdeviceptr, size_t),
    cuMemcpyHtoD_v2(CUdeviceptr, const void *, size_t),
    cuMemcpyDtoH_v2(void *, CUdeviceptr, size_t), cuMemcpy3D_v2(const CUDA_MEMCPY3D *),
    cuMemsetD32_v2(CUdeviceptr, unsigned, size_t),
    cuMemsetD2D16_v2(CUdeviceptr, size_t, unsigned short, size_t, size_t);

CUresult cuModuleLoad(CUmodule *, const char *), cuModuleLoadData(CUmodule *, const void *),
    cuModuleLoadDataEx(CUmodule *, const void *, unsigned, CUjit_option *, void **),
    cuModuleUnload(CUmodule), cuModuleGetFunction(CUfunction *, CUmodule, const char *),
    cuModuleGetGlobal_v2(CUdeviceptr *, size_t *, CUmodule, const char *),
    cuLinkCreate_v2(unsigned, CUjit_option *, void **, CUlinkState *),
    cuLinkAddData_v2(CUlinkState, int, void *, size_t, const char *, unsigned, CUjit_option *,
                     void **),
    cuLinkComplete(CUlinkState, void **, size_t *), cuLinkDestroy(CUlinkState);

CUresult cuFuncGetAttribute(int *, int, CUfunction), cuFuncSetAttribute(CUfunction, int, int),
    cuLaunchKernel(CUfunction, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned,
                   CUstream, void **, void **),
    cuLaunchCooperativeKernel(CUfunction, unsigned, unsigned, unsigned, unsigned, unsigned,
                              unsigned, unsigned, CUstream, void **),
    cuLaunchKernelEx(const CUlaunchConfig *, CUfunction, void **, void **),
    cuOccupancyMaxActiveBlocksPerMultiprocessor(int *, CUfunction, int, size_t),
    cuTensorMapEncodeTiled(CUtensorMap *, int, uint32_t, void *, const uint64_t *, const uint64_t *,
                           const uint32_t *, const uint32_t *, int, int, int, int);

CUresult cuStreamCreate(CUstream *, unsigned), cuStreamDestroy_v2(CUstream),
    cuStreamSynchronize(CUstream), cuStreamWaitEvent(CUstream, CUevent, unsigned),
    cuStreamBeginCapture_v2(CUstream, int), cuStreamEndCapture(CUstream, CUgraph *),
    cuLaunchHostFunc(CUstream, void (*)(void *), void *), cuEventCreate(CUevent *, unsigned),
    cuEventRecord(CUevent, CUstream), cuEventElapsedTime_v2(float *, CUevent, CUevent);

CUresult cuGraphCreate(CUgraph *, unsigned), cuGraphDestroy(CUgraph),
    cuGraphAddKernelNode_v2(CUgraphNode *, CUgraph, const CUgraphNode *, size_t,
                            const CUDA_KERNEL_NODE_PARAMS *),
    cuGraphAddMemcpyNode(CUgraphNode *, CUgraph, const CUgraphNode *, size_t, const CUDA_MEMCPY3D *,
                         CUcontext),
    cuGraphAddDependencies_v2(CUgraph, const CUgraphNode *, const CUgraphNode *, const void *,
                              size_t),
    cuGraphInstantiateWithFlags(CUgraphExec *, CUgraph, unsigned long long),
    cuGraphExecKernelNodeSetParams_v2(CUgraphExec, CUgraphNode, const CUDA_KERNEL_NODE_PARAMS *),
    cuGraphLaunch(CUgraphExec, CUstream), cuGraphExecDestroy(CUgraphExec);

#endif
#endif
