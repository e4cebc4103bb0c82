"""Tells kinds of file apart by their names and their first bytes."""

import re

NAMES = "JPEG, HEIC, AVIF, PNG, WebP, BMP, TIFF or GIF"
_READ = "jpg jpeg jpe jfif heic heif hif avif png webp bmp tif tiff gif"
_CAMERA_RAW = "3fr arw cr2 cr3 crw dng erf iiq kdc mrw nef nrw orf pef raf raw rw2 rwl sr2 srw x3f"
_OTHER_FORMATS = "dds exr hdr ico j2k jp2 jpf jpx jxl jxr pam pbm pcx pgm pnm ppm psd qoi svg tga xcf"
SUFFIXES = frozenset(f".{name}" for name in _READ.split())
OTHER_SUFFIXES = frozenset(f".{name}" for name in f"{_CAMERA_RAW} {_OTHER_FORMATS}".split())
"""Those of pictures in formats that are not read."""

HEAD_SIZE = 32
"""The patterns below need so many of a file's first bytes."""
AVIF = re.compile(rb"....ftyp(....)*avi[fs]", re.DOTALL)
# JPEG, PNG, GIF, TIFF, BMP, WebP, and HEIC or AVIF.
PICTURE = re.compile(
    rb"\xff\xd8|\x89PNG|GIF8[79]a|II\*\0|MM\0\*|BM....\0{4}|RIFF....WEBP|....ftyp(hei|mif1|avi[fs])", re.DOTALL
)
# MP4 and its kin, old QuickTime, AVI, Matroska, Flash, Windows Media, MPEG's two streams, and bare H.264.
VIDEO = re.compile(
    rb"....ftyp(iso|mp4|qt  |M4V|3g|avc1|XAVC|MSNV|dash)|....(moov|mdat|wide)\0|RIFF....AVI |\x1aE\xdf\xa3|FLV\x01"
    rb"|0&\xb2u|\0\0\x01\xba|(....)?G@[\0\x11]|\0\0\0\x01[\x09\x27\x67]",
    re.DOTALL,
)
