// fxc.exe FILE ENTRY PROFILE: compiles HLSL as wgpu's DX12 back end does, and prints the milliseconds that it took.
#include <windows.h>
#include <d3dcompiler.h>
#include <stdio.h>

int main(int count, char **arguments) {
    static char source[4 << 20];
    HMODULE library = LoadLibraryA("d3dcompiler_47.dll");
    FILE *file = count == 4 ? fopen(arguments[1], "rb") : NULL;
    if (!library || !file) {
        return 2;
    }
    pD3DCompile compile = (pD3DCompile)GetProcAddress(library, "D3DCompile");
    size_t length = fread(source, 1, sizeof source, file);
    ID3DBlob *code = NULL, *messages = NULL;
    DWORD began = GetTickCount();
    HRESULT failed = compile(source, length, arguments[1], NULL, NULL, arguments[2], arguments[3],
                             D3DCOMPILE_ENABLE_STRICTNESS, 0, &code, &messages);
    printf("%lu", GetTickCount() - began);
    if (failed && messages) {
        fputs(messages->lpVtbl->GetBufferPointer(messages), stderr);
    }
    return failed != 0;
}
