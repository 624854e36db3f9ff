//! Keeps many growing texts in one scratch file.
//!
//! USD wants all the frames of one attribute together, and a simulation gives all the attributes of one frame. A file
//! for each attribute would run out of handles with a few hundred schools.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};

/// A text goes to the file in pieces of at least so many bytes.
const PIECE: usize = 2048;

pub struct Spool(pub File);

/// One text. In the file each of its pieces has two words before it: where the next begins, and its own length.
#[derive(Default)]
pub struct Track {
    /// What has yet to go to the file.
    pub tail: Vec<u8>,
    first_and_last: Option<[u64; 2]>,
}

impl Spool {
    /// Moves a track's tail to the file, if that is worth a write.
    pub fn stow(&mut self, track: &mut Track) -> io::Result<()> {
        if track.tail.len() < PIECE {
            return Ok(());
        }
        let (piece, start) = (std::mem::take(&mut track.tail), self.0.seek(SeekFrom::End(0))?);
        self.0.write_all(bytemuck::bytes_of(&[0, piece.len() as u64]))?;
        self.0.write_all(&piece)?;
        if let Some([_, last]) = track.first_and_last {
            self.0.seek(SeekFrom::Start(last))?;
            self.0.write_all(bytemuck::bytes_of(&start))?;
        }
        track.first_and_last = Some([track.first_and_last.map_or(start, |[first, _]| first), start]);
        Ok(())
    }

    pub fn copy(&self, track: &Track, out: &mut dyn Write) -> io::Result<()> {
        let (mut file, mut next) = (&self.0, track.first_and_last.map(|[first, _]| first));
        while let Some(start) = next {
            let mut words = [0u64; 2];
            file.seek(SeekFrom::Start(start))?;
            file.read_exact(bytemuck::bytes_of_mut(&mut words))?;
            io::copy(&mut file.take(words[1]), out)?;
            next = Some(words[0]).filter(|next| *next > start);
        }
        out.write_all(&track.tail)
    }
}
