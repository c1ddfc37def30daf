//! What a player sends: a dispatch, its files, and the proof of who sent it.

use super::files;
use crate::input::{Digest, sha256};
use crate::moves::MoveFile;
use crate::record::{DISPATCH_NAMESPACE, Dispatch, Key, SeatNumber, Signature};
use crate::service::{Error, Result, Upload};
use crate::store::seats::Seat;
use crate::store::{self, Db};

pub struct Submission {
    pub dispatch: Vec<u8>,
    pub signature: Vec<u8>,
    pub uploads: Vec<Upload>,
}

/// What shows who sent a dispatch.
pub enum Proof {
    /// The signer's key, and the signature as text.
    Signature(Key, String),
    /// The files came by mail to this seat's private address, and the server wrote the dispatch when the game stood at `head`.
    Reply { seat: SeatNumber, head: Digest },
    /// The files came by mail, and were held until this seat's player said to send them.
    Held { seat: SeatNumber },
}

/// A submission with its dispatch read and its files hashed.
pub(super) struct Opened {
    pub dispatch: Dispatch,
    pub dispatch_bytes: Vec<u8>,
    pub dispatch_sha256: Digest,
    /// A fault in the files is reported only once the dispatch has been found to be new and in turn.
    pub files: Result<Vec<MoveFile>>,
}

impl Opened {
    pub fn of(Submission { dispatch: dispatch_bytes, uploads, .. }: Submission) -> Result<Self> {
        let dispatch = Dispatch::read(&dispatch_bytes)?;
        let files = files::enclose(&dispatch, uploads).map_err(Error::from);
        Ok(Self { dispatch, dispatch_sha256: sha256(&dispatch_bytes), dispatch_bytes, files })
    }
}

impl Submission {
    pub(super) fn bytes(&self) -> usize {
        let files: usize = self.uploads.iter().map(|upload| upload.bytes.len()).sum();
        self.dispatch.len() + self.signature.len() + files
    }

    pub fn proof(&self) -> Result<Proof> {
        let unsigned =
            |cause: String| Error::Forbidden(format!("The dispatch is not validly signed: {cause}."));
        let signature = Signature::parse(&self.signature).map_err(unsigned)?;
        Ok(Proof::Signature(
            signature.signer(DISPATCH_NAMESPACE, &self.dispatch).map_err(unsigned)?,
            signature.armour,
        ))
    }
}

impl Proof {
    /// The key that signed, if one did.
    pub(super) fn key(&self) -> Option<&Key> {
        match self {
            Self::Signature(key, _) => Some(key),
            Self::Reply { .. } | Self::Held { .. } => None,
        }
    }

    /// The seat that sent the dispatch. `None` if the proof fits no present seat of its side.
    pub async fn seat(&self, db: &mut Db, dispatch: &Dispatch) -> Result<Option<Seat>> {
        Ok(match self {
            Self::Signature(key, _) => {
                store::seats::signed_for(db, dispatch.game, &dispatch.side, &key.fingerprint()).await?
            }
            Self::Reply { seat: number, .. } | Self::Held { seat: number } => {
                store::seats::of_games(db, &[dispatch.game])
                    .await?
                    .into_iter()
                    .find(|seat| seat.number == *number && !seat.is_replaced)
            }
        })
    }
}
