package images

import (
	"bytes"
	"encoding/binary"
	"image"
	"io"
)

// orientation returns the EXIF orientation of a file, from 1 (upright, also when it has none) to 8.
func orientation(file io.ReaderAt, format string) int {
	tiff := bytes.TrimPrefix(exifBlock(file, format), []byte(exifMarker))
	if len(tiff) < 8 {
		return 1
	}
	var order binary.ByteOrder = binary.BigEndian
	if tiff[0] == 'I' {
		order = binary.LittleEndian
	}
	const entryBytes, orientationTag = 12, 0x0112
	directory := tiff[min(int64(order.Uint32(tiff[4:])), int64(len(tiff)-2)):]
	count, entries := int(order.Uint16(directory)), directory[2:]
	for ; count > 0 && len(entries) >= entryBytes; count, entries = count-1, entries[entryBytes:] {
		if value := int(order.Uint16(entries[8:])); order.Uint16(entries) == orientationTag && value >= 1 && value <= 8 {
			return value
		}
	}
	return 1
}

const exifMarker = "Exif\x00\x00"

// exifBlock walks a file's segments or chunks to the one that holds EXIF.
func exifBlock(file io.ReaderAt, format string) []byte {
	read := func(at, length int64) []byte {
		data := make([]byte, min(length, 64<<10))
		n, _ := file.ReadAt(data, at)
		return data[:n]
	}
	const mostChunks = 5000
	at := map[string]int64{"jpeg": 2, "png": 8, "webp": 12}[format]
	for range mostChunks {
		header := read(at, 10)
		if len(header) < 10 {
			break
		}
		switch format {
		case "jpeg":
			const app1, startOfScan = 0xe1, 0xda
			length := int64(binary.BigEndian.Uint16(header[2:]))
			if header[0] != 0xff || header[1] == startOfScan {
				return nil
			}
			if header[1] == app1 && string(header[4:]) == exifMarker {
				return read(at+4, length)
			}
			at += 2 + length
		case "png":
			length := int64(binary.BigEndian.Uint32(header))
			if string(header[4:8]) == "eXIf" {
				return read(at+8, length)
			}
			at += 12 + length
		case "webp":
			length := int64(binary.LittleEndian.Uint32(header[4:]))
			if string(header[:4]) == "EXIF" {
				return read(at+8, length)
			}
			at += 8 + length + length%2
		default:
			return nil
		}
	}
	return nil
}

// upright undoes an EXIF orientation from 2 to 8.
func upright(picture image.Image, orientation int) image.Image {
	size := picture.Bounds().Size()
	transposed := orientation >= 5
	mirrorX := orientation == 2 || orientation == 3 || orientation == 7 || orientation == 8
	mirrorY := orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7
	bounds := image.Rectangle{Max: size}
	if transposed {
		bounds.Max = image.Pt(size.Y, size.X)
	}
	turned, rows := image.NewRGBA(bounds), newRowReader(picture)
	for y := range size.Y {
		row := rows.read(y)
		for x := range size.X {
			toX, toY := x, y
			if mirrorX {
				toX = size.X - 1 - x
			}
			if mirrorY {
				toY = size.Y - 1 - y
			}
			if transposed {
				toX, toY = toY, toX
			}
			copy(turned.Pix[turned.PixOffset(toX, toY):], row[4*x:4*x+4])
		}
	}
	return turned
}
