using System;
using System.Runtime.InteropServices;

namespace Sartor
{
    internal static unsafe partial class Native
    {
        public struct sartor_source
        {
            public byte* name;
            public sartor_image image;
            public uint canvas_width, canvas_height;
            public int x, y;
            public Borders borders;
            public Vec2 pivot;
            public byte has_pivot;
            public fixed byte reserved[7];
            public PixelBox content_marks;
            public byte nine_patch;
        }

        public struct sartor_pack_opts
        {
            public uint struct_size;
            public PackShape shape;
            public PackEffort effort;
            public uint max_size, padding, margin, extrude, multiple, alpha_threshold, detail, max_vertices;
            public float scale;
            public byte trim, rotate, power_of_two, premultiply;
            public uint trim_margin, mipmaps;
            public byte keep_clear_color;
        }

        public struct sartor_atlas_desc
        {
            public uint struct_size, sprite_count, sprite_stride, page_count;
            public sartor_sprite* sprites;
            public sartor_image* pages;
            public sartor_pack_opts* opts;
            public byte* replacement_file;
            public float pixel_size;
            public uint revision;
            public byte* extras;
            public sartor_names aliases;
        }

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Status sartor_atlas_pack(
            sartor_host* host, sartor_source* sources, UIntPtr count, UIntPtr stride, sartor_pack_opts* opts,
            out IntPtr atlas, out sartor_error error);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Status sartor_atlas_create(
            sartor_host* host, sartor_atlas_desc* desc, out IntPtr atlas, out sartor_error error);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern sartor_atlas_desc* sartor_atlas_describe(Handle atlas);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern void sartor_atlas_destroy(IntPtr atlas);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern uint sartor_atlas_list(
            Handle atlas, byte* pattern, sartor_sprite** sprites, uint capacity);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern sartor_image* sartor_atlas_page_at(Handle atlas, uint index);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Status sartor_atlas_extract(
            sartor_host* host, Handle atlas, byte* name, sartor_image* image, out sartor_error error);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern uint sartor_atlas_revision(Handle atlas);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Status sartor_atlas_add(
            Handle atlas, sartor_source* sources, UIntPtr count, UIntPtr stride, Relayout relayout,
            out sartor_error error);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Status sartor_atlas_remove(
            Handle atlas, byte** names, UIntPtr count, Relayout relayout, out sartor_error error);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Status sartor_atlas_set(
            Handle atlas, byte** names, UIntPtr count, Borders* borders, Vec2* pivot, Relayout relayout,
            out sartor_error error);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Status sartor_atlas_repack(Handle atlas, sartor_pack_opts* opts, out sartor_error error);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Status sartor_atlas_set_pixel_size(Handle atlas, float pixelSize, out sartor_error error);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Status sartor_atlas_set_replacement(
            Handle atlas, IntPtr replacement, byte owned, out sartor_error error);
    }
}
