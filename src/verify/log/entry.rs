//! The lines of a log that tell of samples and recounts. `docs/checkpoint-format.md` is their specification.

use crate::checkpoint::file::format::{parse_record, record_text};
use crate::verify::batch::Differed;
use crate::verify::recounts::Recounted;

/// A sample that the log was given its share of.
pub(super) struct Drawn {
    /// The batches in that share.
    pub(super) batches: usize,
    /// The digest of the population.
    pub(super) from: String,
}

impl Drawn {
    pub(super) fn line(&self) -> String {
        format!("drawn {} from {}", self.batches, self.from)
    }

    pub(super) fn parse(text: &str) -> Option<Self> {
        let (batches, from) = text.strip_prefix("drawn ")?.split_once(" from ")?;
        Some(Self { batches: batches.parse().ok()?, from: from.to_owned() })
    }
}

impl Recounted {
    pub(super) fn line(&self) -> String {
        let cells = if self.cells > 0 { format!(" cells={}", self.cells) } else { String::new() };
        format!("recount {} {}{cells}", self.shard, record_text(&self.record))
    }

    pub(super) fn parse(text: &str) -> Option<Self> {
        Self::parse_fields(text.strip_prefix("recount ")?)
    }

    /// In formats 1 and 2 the number of the draw comes first.
    pub(super) fn parse_with_draw(text: &str) -> Option<(usize, Self)> {
        let (draw, fields) = text.strip_prefix("recount ")?.split_once(' ')?;
        Some((draw.parse().ok()?, Self::parse_fields(fields)?))
    }

    fn parse_fields(fields: &str) -> Option<Self> {
        let (fields, cells) = fields.split_once(" cells=").unwrap_or((fields, "0"));
        let (shard, record) = fields.split_once(' ')?;
        Some(Self { shard: shard.parse().ok()?, cells: cells.parse().ok()?, record: parse_record(record)? })
    }
}

impl Differed {
    pub(super) fn line(&self) -> String {
        format!("differed {} {} against {}", self.shard, record_text(&self.saved), record_text(&self.recounted))
    }

    pub(super) fn parse(text: &str) -> Option<Self> {
        let (shard, records) = text.strip_prefix("differed ")?.split_once(' ')?;
        let (saved, recounted) = records.split_once(" against ")?;
        Some(Self { shard: shard.parse().ok()?, saved: parse_record(saved)?, recounted: parse_record(recounted)? })
    }
}
