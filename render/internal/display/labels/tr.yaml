report: Araştırma raporu
contents: İçindekiler
search: Ara
document: Belge
filter: Filtrele
states:
  not_stated: Belirtilmemiş
  not_examined: İncelenmedi
  failed: Denetimden geçemedi
  corrected: Elle düzenlendi
  confirmed: Elle onaylandı
  not_checked: Denetlenmedi
no_results: Sonuç yok
close: Kapat
theme: Açık veya koyu
overview: Genel bakış
findings: Bulgular
quotes: Alıntılar
sources: Kaynaklar
methodology: Yöntem
guiding_questions: Yönlendirici sorular
key_terms: Anahtar terimler
interpretation: Yorum
verified: Doğrulandı
unconfirmed: Teyit edilmedi
draft: Taslak
edited: Elle düzenlendi
map: Ne neye dayanıyor
cited_in: Anıldığı yerler
open_passage: Kaynakta aç
page: s. %d
accessed: Erişim
review_after: Gözden geçirme tarihi
extractive: Alıntı raporu
unconfirmed_note: Kaynakları okunamadığı için bu iddiaların alıntısı yoktur ve hiçbir özete girmezler.
unchecked_note: Bu raporda alıntı yok. İddialar kaynak gösteriyor, ancak bir denetim kaydı bulunmuyor.
answer: Yanıt
quoted: Alıntılandı
unchecked: Denetlenmedi
not_found: Bulunamadı
not_seen: Görülen bölümlerde yok
judgement: Yazarın görüşü
calculation: Hesaplama
disagreement: Kaynaklar çelişiyor
status: Durum
preprint: Ön baskı
version: Alıntılanan sürüm
correction: Düzeltme
ocr: OCR ile okundu
from_picture: Görselden okundu
working_notes: Çalışma notları
loading: Yükleniyor…
more: Daha fazla göster
not_found_note: Okunan kaynaklarda bu soruların yanıtı bulunamadı.
not_seen_note: Görülen bölümlerde bu soruların yanıtı bulunamadı. Belgelerin geri kalanında olabilir.
extractive_note: "Hiçbir model kullanılmadı: her bulgu bir alıntıdır. “Alıntılandı”, doğru olduğu değil, kaynağında aynen geçtiği anlamına gelir."
verified_note: “Doğrulandı”, kaynağın haklı olduğu değil, her ifadenin kaynağın kayıtlı kopyasından alınan alıntılarla karşılaştırıldığı anlamına gelir.
trace_note: "%s gibi bir numara, alıntıları içeren bulguyu gösterir."
