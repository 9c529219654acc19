// Records need this type, which netstandard2.0 lacks. The forward lets code built against that assembly run on .NET.
#if NET
[assembly: System.Runtime.CompilerServices.TypeForwardedTo(typeof(System.Runtime.CompilerServices.IsExternalInit))]
#else
namespace System.Runtime.CompilerServices;

internal static class IsExternalInit;
#endif
