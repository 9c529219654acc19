namespace Prefabric.Interop;

/// <summary>A UUID's bytes are in the order of its text. A Guid keeps its first three groups as integers.</summary>
internal static unsafe class Uuids
{
    public static Guid ToGuid(this pf_uuid id)
    {
        SwapGroups(id.bytes);
        return *(Guid*)&id;
    }

    public static pf_uuid ToNative(this Guid id)
    {
        SwapGroups((byte*)&id);
        return *(pf_uuid*)&id;
    }

    private static void SwapGroups(byte* bytes)
    {
        if (!BitConverter.IsLittleEndian) return;
        (bytes[0], bytes[1], bytes[2], bytes[3]) = (bytes[3], bytes[2], bytes[1], bytes[0]);
        (bytes[4], bytes[5]) = (bytes[5], bytes[4]);
        (bytes[6], bytes[7]) = (bytes[7], bytes[6]);
    }
}
