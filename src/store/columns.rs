//! How the pure layers' small types are stored. It is said here so that they need not know the database.

use sqlx::encode::IsNull;
use sqlx::error::BoxDynError;
use sqlx::postgres::{PgArgumentBuffer, PgHasArrayType, PgTypeInfo, PgValueRef};
use sqlx::{Decode, Encode, Postgres, Type};

use crate::input::Digest;
use crate::moves::Seq;
use crate::record::SeatNumber;

/// Binds and reads a wrapper exactly as the value inside it, as `#[sqlx(transparent)]` would.
macro_rules! stored_as {
    ($wrapper:ident, $inner:ty) => {
        impl Type<Postgres> for $wrapper {
            fn type_info() -> PgTypeInfo {
                <$inner as Type<Postgres>>::type_info()
            }

            fn compatible(column: &PgTypeInfo) -> bool {
                <$inner as Type<Postgres>>::compatible(column)
            }
        }

        impl PgHasArrayType for $wrapper {
            fn array_type_info() -> PgTypeInfo {
                <$inner>::array_type_info()
            }

            fn array_compatible(column: &PgTypeInfo) -> bool {
                <$inner>::array_compatible(column)
            }
        }

        impl Encode<'_, Postgres> for $wrapper {
            fn encode_by_ref(&self, buffer: &mut PgArgumentBuffer) -> Result<IsNull, BoxDynError> {
                <$inner as Encode<Postgres>>::encode_by_ref(&self.0, buffer)
            }
        }

        impl Decode<'_, Postgres> for $wrapper {
            fn decode(value: PgValueRef<'_>) -> Result<Self, BoxDynError> {
                <$inner as Decode<Postgres>>::decode(value).map(Self)
            }
        }
    };
}

stored_as!(SeatNumber, i32);
stored_as!(Seq, i32);
stored_as!(Digest, String);
