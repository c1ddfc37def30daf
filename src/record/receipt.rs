//! The server's signed word that it accepted a part.

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use uuid::Uuid;

use super::{Key, RECEIPT_NAMESPACE, SecretKey, Signature};
use crate::input::Digest;
use crate::moves::Seq;

/// What the server signs for. It holds no finding, so a player may show it to anyone.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Statement {
    pub game: Uuid,
    /// Counts the game's accepted files from 1.
    #[schema(value_type = i32)]
    pub seq: Seq,
    #[schema(value_type = String)]
    pub head: Digest,
    #[schema(value_type = String)]
    pub dispatch_sha256: Digest,
    pub time: DateTime<Utc>,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Receipt {
    #[serde(flatten)]
    pub statement: Statement,
    /// The other fields as JSON: the exact text that was signed.
    pub signed: String,
    /// An SSHSIG by the server's key, in the namespace `pbem-arbiter-receipt`.
    pub signature: String,
}

impl Receipt {
    pub fn issue(statement: Statement, server: &SecretKey) -> anyhow::Result<Self> {
        let signed = serde_json::to_string(&statement)?;
        Ok(Self { signature: server.sign(RECEIPT_NAMESPACE, signed.as_bytes())?, statement, signed })
    }

    /// Whether this key signed the receipt, and the receipt still says what was signed.
    pub fn is_from(&self, server: &Key) -> bool {
        let Ok(signature) = Signature::parse(self.signature.as_bytes()) else { return false };
        if signature.signer(RECEIPT_NAMESPACE, self.signed.as_bytes()).as_ref() != Ok(server) {
            return false;
        }
        serde_json::from_str(&self.signed).is_ok_and(|signed: Statement| signed == self.statement)
    }
}
